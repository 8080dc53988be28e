import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Holds a part of the public surface, one promise a line, against its file in tests/fixtures/surface.
 * `npm run surface` records new lines, and never takes one out.
 */
export function expectSurface(part: string, lines: string[]): void {
  const path = join(__dirname, '../fixtures/surface', `${part}.txt`);
  const read = () => new Set(existsSync(path) ? readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean) : []);
  const offered = new Set(lines);
  if (process.env.RECORD_SURFACE) {
    writeFileSync(path, `${[...new Set([...read(), ...offered])].sort().join('\n')}\n`);
  }
  const promised = read();
  expect({
    'promised, and now broken': [...promised].filter((line) => !offered.has(line)),
    'new, for "npm run surface" to record': [...offered].filter((line) => !promised.has(line)),
  }).toEqual({ 'promised, and now broken': [], 'new, for "npm run surface" to record': [] });
}

/** Each node of a JSON Schema with its path. `.*` is any key and `[]` any item. A `$ref` is not followed. */
function* nodesOf(schema, path: string): Generator<[path: string, node: ReturnType<typeof JSON.parse>]> {
  yield [path, schema];
  for (const part of [...(schema.anyOf ?? []), ...(schema.oneOf ?? []), ...(schema.allOf ?? [])]) {
    yield* nodesOf(part, path);
  }
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    yield* nodesOf(field, `${path}.${key}`);
  }
  for (const [step, inner] of [
    ['[]', schema.items],
    ...(schema.prefixItems ?? []).map((item, index) => [`[${index}]`, item]),
    ['.*', schema.additionalProperties],
  ]) {
    if (inner instanceof Object) {
      yield* nodesOf(inner, path + step);
    }
  }
}

const isScalar = (value) => value !== undefined && !(value instanceof Object);
const valuesOf = (node) => node.enum ?? ('const' in node ? [node.const] : []);

/** What a program may send. The keys that it must send stand in one line, so that one more fails. */
export function inputLines(schema, name: string): string[] {
  return [...nodesOf(schema, name)].flatMap(([path, node]) => [
    path,
    ...[node.type ?? []].flat().map((type) => `${path} takes the type ${type}`),
    ...(isScalar(node.default) ? [`${path} is ${JSON.stringify(node.default)} by default`] : []),
    ...valuesOf(node).map((value) => `${path} takes ${JSON.stringify(value)}`),
    ...(node.properties ? [`${path} needs ${node.required?.toSorted().join(', ') || 'nothing'}`] : []),
  ]);
}

/** What a program may read. A field's types stand in one line, so that a number which may now be null fails too. */
export function outputLines(schema, name: string): string[] {
  const types = new Map<string, Set<string>>();
  const lines = [...nodesOf(schema, name)].flatMap(([path, node]) => {
    types.set(path, new Set([...(types.get(path) ?? []), ...[node.$ref?.split('/').at(-1) ?? node.type ?? []].flat()]));
    return [
      ...valuesOf(node).map((value) => `${path} may be ${JSON.stringify(value)}`),
      ...Object.keys(node.properties ?? {})
        .filter((key) => node.required?.includes(key))
        .map((key) => `${path}.${key} is always there`),
    ];
  });
  return [...lines, ...[...types].map(([path, names]) => `${path}: ${[...names].sort().join(' or ') || 'anything'}`)];
}
