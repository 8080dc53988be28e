/** The JSON Schemas of what routes and commands give out. */
import { z } from 'zod';
import { limitSchema, pointSchema } from '../../src/core/capacity/limit';
import { workloadSchema } from '../../src/core/capacity/workload';

export type Schema = z.core.JSONSchema.JSONSchema;

/** These also check input, whose schemas are written out in place. So they have a name only here. */
const NAMES = new Map<z.core.$ZodType, string>([
  [limitSchema, 'Limit'],
  [pointSchema, 'Point'],
  [workloadSchema, 'Workload'],
]);

class Metadata extends z.core.$ZodRegistry<z.core.GlobalMeta> {
  override get(schema: z.core.$ZodType) {
    const own = z.globalRegistry.get(schema);
    return NAMES.has(schema) ? { ...own, id: NAMES.get(schema) } : own;
  }
}

/** What a schema asks of an input is no promise about an output: a later release may allow more. */
const DEMANDS = [
  'default',
  'minimum',
  'exclusiveMinimum',
  'maximum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'pattern',
  'format',
  'propertyNames',
];

function loosen({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  DEMANDS.forEach((keyword) => delete jsonSchema[keyword]);
  if (jsonSchema.additionalProperties === false) {
    delete jsonSchema.additionalProperties;
  }
  if (!jsonSchema.prefixItems) {
    delete jsonSchema.minItems;
    delete jsonSchema.maxItems;
  }
  if (jsonSchema.type === 'integer') {
    jsonSchema.type = 'number';
  }
}

/** A JSON Schema for each member of a table, and the named shapes that they refer to under `refPrefix`. */
export function outputSchemas<Name extends string>(table: Record<Name, z.ZodType>, refPrefix: string) {
  const whole = z.toJSONSchema(z.object(table), { io: 'output', metadata: new Metadata(), override: loosen });
  const { properties, $defs } = JSON.parse(JSON.stringify(whole), (key, value) =>
    key === '$ref' ? value.replace('#/$defs/', refPrefix) : value,
  ) as { properties: Record<Name, Schema>; $defs: Record<string, Schema> };
  return { members: properties, named: Object.fromEntries(Object.entries($defs).sort(([a], [b]) => (a < b ? -1 : 1))) };
}
