import { describeWhen } from './dates';

test.each([
  ['2027-01-02', '2027-01-02', null, '2027-01-02'],
  ['2027-01-02', '2027-01-09', null, '2027-01-09 (2027-01-02 or later)'],
  ['2027-01-02', '2027-01-09', '2027-01-20', '2027-01-09 (2027-01-02 to 2027-01-20)'],
])('from %s, likely %s, to %s reads "%s"', (earliest, likely, latest, words) => {
  expect(describeWhen({ outcome: 'crossing', earliest, likely, latest, growthRatio: null })).toBe(words);
});
