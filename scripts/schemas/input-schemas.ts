/** The JSON Schemas that editors check a config and a limit file against. They are more lenient than the runner. */
import { z } from 'zod';
import { limitFileSchema } from '../../src/core/capacity/limit';
import { configSchema } from '../../src/runner/config/schema';

type Schema = z.core.JSONSchema.JSONSchema;

/** Editors know this draft best. */
const OPTIONS = { io: 'input', target: 'draft-7' } as const;
const WITH_VARIABLE: Schema = { type: 'string', pattern: String.raw`\$\{[A-Za-z_]\w*\}` };

/** Any text may hold `${NAME}`, which has the right form only once it is expanded. */
function orVariable(schema: Schema): Schema {
  const { description, default: initial, ...form } = schema;
  const hasForm = form.type === 'string' && (form.pattern ?? form.format ?? form.enum) !== undefined;
  return hasForm ? { description, default: initial, anyOf: [form, WITH_VARIABLE] } : schema;
}

function orBlank(schema: Schema): Schema {
  return schema.anyOf
    ? { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] }
    : ({ ...schema, type: [schema.type, 'null'].flat() } as unknown as Schema);
}

/** Adds what reading the YAML does before zod sees a value. `name` is the key that the schema is of. */
function asWritten(schema: Schema, name?: string): Schema {
  const { properties, required = [], items, additionalProperties: values } = schema;
  const ofKey = (key: string, child: Schema) =>
    // A blank key counts as left out, but for a cap.
    required.includes(key) || name === 'caps' ? asWritten(child, key) : orBlank(asWritten(child, key));
  const keys = Object.entries(properties ?? {}).map(([key, child]) => [key, ofKey(key, child as Schema)]);
  return orVariable({
    ...schema,
    ...(properties && { properties: Object.fromEntries(keys) }),
    ...(items && { items: asWritten(items as Schema) }),
    ...(values && { additionalProperties: asWritten(values as Schema) }),
  });
}

const titled = (title: string, { $schema, ...rest }: Schema) => ({ $schema, title, ...rest });

export const configDocument = () =>
  titled('Kafka Headroom config', asWritten(z.toJSONSchema(configSchema('.'), OPTIONS)));

export const limitDocument = () => titled('Kafka Headroom limit file', z.toJSONSchema(limitFileSchema, OPTIONS));
