import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, reply } from '../../../../tests/support/app';
import { clusterStatus } from '../../../../tests/support/cluster-status';
import { judgePlaced } from '../../../../tests/support/placed-clusters';
import { finish } from '../../../core/base/steps';
import { statusOf } from '../../../core/cluster/status';
import { advise } from '../../../core/planning/advice/advise';

const plan = () => screen.getByRole('region', { name: 'What to do' }).textContent;

/** Broker 1 leads six partitions, each at this share of its limit. Gives the questions for advice so far. */
function serve(share: number) {
  const judgment = judgePlaced({ brokers: 4, partitions: Array(6).fill({ replicas: [1, 2, 3], share }) });
  const status = clusterStatus({ ...statusOf('production', judgment, judgment.atMs), loss: judgment.losses.answer });
  const sent = answerWith(({ path, query }) =>
    path === 'advice'
      ? reply(200, finish(advise('production', judgment, query)))
      : { status: reply(200, status) }[path],
  );
  return () => sent.filter(({ path }) => path === 'advice').map(({ query }) => query);
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('the first step leads to the whole plan, which holds still until it is asked for again', async () => {
  const asked = serve(0.15);
  await openApp('/clusters/production');
  await pass(1);
  expect(screen.getByRole('region', { name: 'First step' }).textContent).toMatch(/Move 4 leaders.* 30% /);
  fireEvent.click(screen.getByText('Show the whole plan'));
  await pass(1);
  expect(plan()).toContain('--execute --reassignment-json-file stage-01-reassignment.json');
  const count = asked().length;
  jest.setSystemTime(Date.now() + 400_000);
  await pass(2);
  expect([asked().length, plan()]).toEqual([count, expect.stringContaining('This plan is 7 min old')]);
  fireEvent.click(screen.getByText('Work it out again'));
  await pass(1);
  expect([asked().length, plan().includes('min old')]).toEqual([count + 1, false]);
});

test('a calm cluster is not asked for a first step, and a link can ask for a drain', async () => {
  const asked = serve(0.02);
  await openApp('/clusters/production?tab=advice&drain=2');
  await pass(1);
  expect(screen.getByLabelText('First step').textContent).toContain('Nothing needs doing');
  expect(asked()).toEqual([{ cluster: 'production', drain: '2' }]);
  expect(plan()).toContain('Move 6 replicas to empty kafka-1');
});
