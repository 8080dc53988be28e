import fc from 'fast-check';
import { namePattern } from './name-pattern';

const matches = (pattern, name) => new RegExp(`^(?:${pattern})$`).test(name);
const names = fc.array(fc.stringMatching(/^[ab1.:[\\"-]{0,12}$/), { maxLength: 40 });

test('a pattern matches every name and fits its room', () => {
  const holds = (all, room) => {
    const pattern = namePattern(all, room);
    return JSON.stringify(pattern).length <= room && all.every((name) => matches(pattern, name));
  };
  fc.assert(fc.property(names, fc.integer({ min: 10, max: 400 }), holds), { seed: 16 });
});

test('names that share their ends stay exact in a fraction of their length', () => {
  const hosts = Array.from({ length: 100 }, (_, index) => `b-${index}.main.kafka.example.com:11002`);
  const pattern = namePattern(hosts, 400);
  const strangers = ['b-100.main.kafka.example.com:11002', 'b-1.test.kafka.example.com:11002'];
  expect([...hosts, ...strangers].filter((name) => matches(pattern, name))).toEqual(hosts);
});

test('no names match nothing, not even a label that is absent', () => {
  expect(matches(namePattern([], 100), '')).toBe(false);
});
