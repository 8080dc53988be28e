import { groupBy } from '../base/statistics';
import { oneOf } from '../metrics/selector';

const NOTHING = '$.';

const literal = (values: Iterable<string>) => oneOf('', values).value;

function commonSuffix(names: readonly string[]): string {
  const [first = ''] = names;
  let length = 0;
  while (length < first.length && names.every((name) => name.at(-1 - length) === first.at(-1 - length))) {
    length++;
  }
  return first.slice(first.length - length);
}

/** Names that begin alike share their beginning. Whatever comes after `depth` characters may be anything. */
function branches(names: readonly string[], depth: number): string {
  if (names.every((name) => name === '')) {
    return '';
  }
  if (depth === 0) {
    return '.*';
  }
  const options = [...groupBy(names, (name) => name.slice(0, 1))].map(
    ([first, alike]) =>
      literal([first]) +
      branches(
        alike.map((name) => name.slice(1)),
        depth - 1,
      ),
  );
  return options.length > 1 ? `(${options.join('|')})` : options.join('');
}

/**
 * A regular expression of at most `mostCharacters`, once quoted, that matches all of these names. Where they do not
 * fit, it matches more than them, so a query stays short for any number of brokers, and its answer must be sifted.
 * A plain list comes first, since a server looks that up in its index.
 */
export function namePattern(names: Iterable<string>, mostCharacters: number): string {
  const all = [...new Set(names)].sort();
  if (all.length === 0) {
    // An empty pattern would match every series that lacks the label.
    return NOTHING;
  }
  const fits = (pattern: string) => JSON.stringify(pattern).length <= mostCharacters;
  if (fits(literal(all))) {
    return literal(all);
  }
  const suffix = commonSuffix(all);
  const heads = all.map((name) => name.slice(0, name.length - suffix.length));
  const patternAt = (depth: number) => branches(heads, depth) + literal([suffix]);
  // A deeper pattern is longer, so bisection finds the deepest that fits.
  let [fitting, tooDeep] = [-1, Math.max(...heads.map(({ length }) => length)) + 1];
  while (tooDeep - fitting > 1) {
    const depth = Math.floor((fitting + tooDeep) / 2);
    [fitting, tooDeep] = fits(patternAt(depth)) ? [depth, tooDeep] : [fitting, depth];
  }
  return fitting < 0 ? '.*' : patternAt(fitting);
}
