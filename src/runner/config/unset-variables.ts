/** A config can be checked, and its other clusters used, while some of its variables are not set. */
import type { z } from 'zod';
import { UNSET_MARK } from './environment';
import { type Path, refusedPaths } from './mistakes';

export interface UnsetVariable {
  name: string;
  path: Path;
}

type Parent = Record<PropertyKey, unknown>;

/** One value of each form that a key may want. The last leaves the key out. */
const STAND_INS = [
  'https://unset.invalid',
  'unset.invalid:1',
  '{job="unset"}',
  '/unset',
  '500ms',
  '1h',
  '1kB',
  '1GB/s',
  '@weekly',
  'unset',
  undefined,
];

function* marked(value: unknown, path: Path): Generator<{ parent: Parent; path: Path; text: string }> {
  for (const [name, child] of value instanceof Object ? Object.entries(value) : []) {
    const childPath = [...path, Array.isArray(value) ? Number(name) : name];
    if (typeof child === 'string' && child.match(UNSET_MARK)) {
      yield { parent: value as Parent, path: childPath, text: child };
    }
    yield* marked(child, childPath);
  }
}

/**
 * Puts a stand-in that the schema takes wherever `value` lacks a variable, so that the rules which span keys are still
 * checked. It gives those places: nothing that is read from one of them may be used.
 */
export function standInForUnset(schema: z.ZodType, value: unknown): UnsetVariable[] {
  const places = [...marked(value, [])];
  const put = ({ parent, path }: (typeof places)[number], standIn: unknown) => (parent[path.at(-1)!] = standIn);
  for (const place of places) {
    const asWritten = place.text.replace(UNSET_MARK, '$${$1}');
    put(place, asWritten);
    if (place.path.length === 4 && place.path.slice(2).join() === 'limit,from') {
      // No cluster can stand in for another. A file that is not there leaves those who share this limit without one.
      Object.assign(place.parent, { from: undefined, file: asWritten });
    }
  }
  for (const standIn of places.length > 0 ? STAND_INS : []) {
    const refused = new Set(refusedPaths(schema, value).map((path) => JSON.stringify(path)));
    // A list that may be written as one text is refused at its entries.
    const unfit = places.filter(({ path }) => [path, [...path, 0]].some((at) => refused.has(JSON.stringify(at))));
    if (unfit.length === 0) {
      break;
    }
    // Numbered, for lists whose entries must differ.
    unfit.forEach((place, index) => put(place, standIn?.replace('unset', `unset${index}`)));
  }
  return places.flatMap(({ path, text }) => [...text.matchAll(UNSET_MARK)].map(([, name = '']) => ({ name, path })));
}
