import { resolve } from 'node:path';
import { generateSchema, programFromConfig } from 'typescript-json-schema';

export type Schema = Record<string, unknown>;

const ROOT = resolve(__dirname, '../..');

/** The compiler has no name for a type that zod infers, and spells it out. These are known by how they begin. */
const INFERRED = {
  Limit: /^\{formatVersion:/,
  Point: /^\{bound:[^;]*;messageBytes:/,
  Workload: /^\{acks:/,
};

/** Null for a type that is better written in place. */
function nameOf(typeText: string): string | null {
  const [inferred] = Object.entries(INFERRED).find(([, start]) => start.test(typeText)) ?? [];
  return inferred ?? (/^[A-Z]\w*$/.test(typeText) ? typeText : null);
}

/** A JSON Schema for each member of an interface, and the named types that they refer to under `refPrefix`. */
export function schemasOfMembers(file: string, interfaceName: string, refPrefix: string) {
  const files = [resolve(ROOT, file)];
  const program = programFromConfig(resolve(ROOT, 'tsconfig.node.json'), files);
  const { properties, definitions } = generateSchema(program, interfaceName, { required: true, ignoreErrors: true }, files) as Record<string, Record<string, Schema>>;
  const named: Record<string, Schema> = {};

  const relink = (node: unknown): unknown => {
    if (typeof node !== 'object' || node === null) {
      return node;
    }
    if (Array.isArray(node)) {
      return node.map(relink);
    }
    const { $ref, ...rest } = node as Schema;
    // The generator writes a tuple as draft 7 does, and OpenAPI 3.1 takes draft 2020-12.
    const keyOf = (key: string) => (key === 'items' && Array.isArray(rest.items) ? 'prefixItems' : key);
    const own = Object.fromEntries(Object.entries(rest).map(([key, value]) => [keyOf(key), relink(value)]));
    if (typeof $ref !== 'string') {
      return own;
    }
    const typeText = decodeURIComponent($ref.replace('#/definitions/', ''));
    const target = relink(definitions![typeText]) as Schema;
    const name = nameOf(typeText);
    if (name === null) {
      return { ...target, ...own };
    }
    named[name] = target;
    return { $ref: refPrefix + name, ...own };
  };

  const members = relink(properties) as Record<string, Schema>;
  return { members, named: Object.fromEntries(Object.entries(named).sort(([a], [b]) => (a < b ? -1 : 1))) };
}
