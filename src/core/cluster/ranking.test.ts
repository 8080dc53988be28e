import fc from 'fast-check';
import { worstFirst } from './ranking';

const row = (name, state, value, more = {}) => ({
  ...{ name, state, hasFault: state !== 'ok', headroomRatio: 0.8 },
  bindingResource: value === null ? null : { kind: 'boundary', value, soft: [], broker: 'kafka-1' },
  ...more,
});
const names = (rows) => rows.map(({ name }) => name).join(' ');

test('the worst state comes first, then the fullest, and the want of a limit buries no fault', () => {
  const disk = { kind: 'disk-space', value: 0.2, soft: [], broker: 'kafka-1', fullWithin: 'hours' };
  const rows = [
    row('calm', 'ok', 0.2),
    row('untested', 'unknown', 0.3, { hasFault: false }),
    row('near', 'near-limit', 0.96),
    row('tight', 'low-headroom', 0.81),
    row('filling', 'near-limit', 0, { bindingResource: disk }),
    row('blind', 'unknown', null),
    row('over', 'near-limit', 1.4),
    row('jammed', 'congested', 0.5),
  ];
  expect(names(worstFirst(rows))).toBe('jammed over filling near blind tight untested calm');
});

test('rows stay put while figures wobble, and swap once one is clearly fuller', () => {
  let order = [];
  const next = (a, b) => names((order = worstFirst([row('a', 'ok', a), row('b', 'ok', b)], order)));
  expect([next(0.5, 0.51), next(0.52, 0.5), next(0.55, 0.5), next(0.5, 0.52)]).toEqual(['b a', 'b a', 'a b', 'a b']);
});

test('a row that changes its state takes its exact place', () => {
  const earlier = worstFirst([row('a', 'near-limit', 0.96), row('b', 'low-headroom', 0.9)]);
  expect(names(worstFirst([row('a', 'near-limit', 0.96), row('b', 'near-limit', 0.97)], earlier))).toBe('b a');
});

test('whatever came before, no row stands above a worse or clearly fuller one, and the same figures move none', () => {
  const states = ['congested', 'low-headroom', 'ok'];
  const figure = fc.option(fc.integer({ min: 0, max: 20 }).map((points) => points / 100));
  const fleet = fc
    .array(fc.tuple(fc.constantFrom(...states), figure), { maxLength: 12 })
    .map((all) => all.map(([state, value], at) => row(`c${at}`, state, value)));
  const property = fc.property(fleet, fleet, (before, now) => {
    const order = worstFirst(now, worstFirst(before));
    const placeOf = ({ state, bindingResource }) => 10 * states.indexOf(state) - (bindingResource?.value ?? -1);
    const isMisplaced = (each, at) => order.slice(at).some((later) => placeOf(later) < placeOf(each) - 0.0301);
    expect(order.filter(isMisplaced)).toEqual([]);
    expect(new Set(order)).toEqual(new Set(now));
    expect(names(worstFirst(now, order))).toBe(names(order));
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});
