import { fireEvent, screen, within } from '@testing-library/react';
import { answerWith, openApp, reply } from '../../../../../tests/support/app';
import { daily, estimateOf } from '../../../../../tests/support/broker-histories';
import { clusterStatus } from '../../../../../tests/support/cluster-status';
import { LIMIT } from '../../../../../tests/support/watched-cluster';
import { estimateReplyOf } from '../../../../core/api/estimate-reply';
import { withoutPrometheus } from '../../../../core/planning/estimate/estimate';

const STORY = { days: 2, offered: daily(30e6), handlers: ({ bytes }) => bytes / 60e6, networkThreads: () => 0.1 };

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

async function sectionOf(estimate, limit = null) {
  const replies = { status: clusterStatus(), estimate: estimateReplyOf(estimate, limit) };
  answerWith(({ path }) => replies[path] && reply(200, replies[path]));
  await openApp('/clusters/production?tab=limit');
  return screen.getByLabelText('What has its traffic shown?');
}

test('gives the range, and plots the resource that binds until another is chosen', async () => {
  const section = await sectionOf(estimateOf(STORY));
  expect(section.textContent).toMatch(/proven 29\.\d MB\/s, likely 48 MB\/s/);
  expect(within(section).getAllByTestId('past-step')).toHaveLength(80);
  expect(within(section).getByRole('img').getAttribute('aria-label')).toContain('request handlers');
  fireEvent.click(within(section).getByLabelText('Network threads'));
  expect(within(section).getByRole('img').getAttribute('aria-label')).toContain('network threads');
});

test('says that the limit is contradicted', async () => {
  const section = await sectionOf(estimateOf({ ...STORY, link: () => 75e6 }), LIMIT);
  expect(section.textContent).toContain('congested at 42%');
});

test('draws nothing without a history', async () => {
  const section = await sectionOf(withoutPrometheus(0));
  expect(section.textContent).toContain('metrics.prometheus');
  expect(within(section).queryByRole('img')).toBeNull();
});
