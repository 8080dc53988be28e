import { DAY_MS, HOUR_MS } from '../../../core/base/units';
import { NO_FLOW, plus, USES } from './broker-model';
import { STORIES } from './stories';
import { Traffic } from './traffic';

const START_MS = Date.parse('2026-06-03T09:00:00Z');

/** Of the mean broker. */
function fullestUse(traffic: Traffic, atMs: number): number {
  const { topics, brokers } = traffic.story;
  const flow = topics.reduce((all, topic) => plus(all, traffic.flow(topic, atMs), 1 / brokers), NO_FLOW);
  return Math.max(...Object.values(USES).map((useOf) => useOf(flow)));
}

test('some cluster is over its limit at every moment of a month', () => {
  const traffics = STORIES.map((story) => new Traffic(story, START_MS));
  for (let atMs = START_MS; atMs < START_MS + 30 * DAY_MS; atMs += HOUR_MS / 12) {
    expect(Math.max(...traffics.map((traffic) => fullestUse(traffic, atMs)))).toBeGreaterThan(1);
  }
});

test.each(STORIES)('$name says that it is scripted, and had room all week before the demo', (story) => {
  const traffic = new Traffic(story, START_MS);
  const uses = Array.from({ length: 7 * 24 }, (_, hours) => fullestUse(traffic, START_MS - (hours + 1) * HOUR_MS));
  expect(story.name).toMatch(/^scripted-/);
  expect(Math.max(...uses)).toBeLessThan(0.8);
});
