import { screen, within } from '@testing-library/react';
import { answerWith, openApp, reply } from '../../../../../tests/support/app';
import { clusterStatus } from '../../../../../tests/support/cluster-status';
import { forecastOf, peaksOf } from '../../../../../tests/support/peak-histories';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test.each([
  [peaksOf(40, (day) => 0.7 + day / 200), true, /Soon The week's highest peak .* between 2026-06-\d\d and/],
  [peaksOf(40, (day) => 0.4 + day / 500), false, /Growing .* most likely in \d+ days/],
  [peaksOf(40, () => 0.5), false, /None in sight .* No growth stands out.*Tried 2 times/],
  [peaksOf(5, () => 0.9), true, /Reached The peak was over the headroom line at 80% of its limit on 5 of/],
  [peaksOf(5, () => 0.5), false, /Not enough data A forecast needs 21 whole days/],
  [[], false, /Not enough data .* the history has 0\.Plan brokers$/],
])('gives the answer in a word and a sentence, with a dot for each day (%#)', async (peaks, isDue, words) => {
  const replies = { status: clusterStatus(), forecast: { ...forecastOf(peaks), isDue } };
  answerWith(({ path }) => replies[path] && reply(200, replies[path]));
  await openApp('/clusters/production?tab=outlook');
  const section = screen.getByLabelText('When does it cross the line?');
  expect(section.textContent).toMatch(words);
  expect(within(section).queryAllByTestId('peak')).toHaveLength(peaks.length);
});
