import { pastTimeOf } from './past-time';

const NOW_MS = Date.parse('2027-01-05T04:00Z');

test.each([
  ['2027-01-05T03:10Z', '2027-01-05T03:10Z'],
  ['2027-01-05 04:10+01:00', '2027-01-05T03:10Z'],
  ['03:10 UTC', '2027-01-05T03:10Z'],
  ['23:10Z', '2027-01-04T23:10Z'],
  ['2h', '2027-01-05T02:00Z'],
  ['now-90m', '2027-01-05T02:30Z'],
  [' 1d ago ', '2027-01-04T04:00Z'],
])('reads %s', (text, iso) => expect(pastTimeOf(text, NOW_MS)).toBe(Date.parse(iso)));

test.each(['', '03:10', '2027-01-05 03:10', '2027-01-06T00:00Z', 'peak', '99999999d'])('refuses "%s"', (text) => {
  expect(() => pastTimeOf(text, NOW_MS)).toThrow(expect.objectContaining({ code: 'bad-usage' }));
});
