import { screen } from '@testing-library/react';
import { answerWith, openApp, reply } from '../../../../../tests/support/app';
import { clusterRow, clusterStatus } from '../../../../../tests/support/cluster-status';
import { WORKLOAD } from '../../../../../tests/support/stored-samples';
import { LIMIT, SimulatedWatch } from '../../../../../tests/support/watched-cluster';
import { findDrift } from '../../../../core/planning/drift/drift';

function serve(behavior, consumerGroups = 1) {
  const watch = new SimulatedWatch(3, behavior);
  watch.limit = { ...LIMIT, workload: { ...WORKLOAD, consumerGroups } };
  const replies = {
    status: clusterStatus(),
    clusters: { clusters: [clusterRow(), clusterRow({ name: 'staging', loadRefusal: null })], running: [] },
    drift: { ...findDrift(watch.after(90), {}), testCluster: 'staging' },
  };
  return answerWith(({ path }) => replies[path] && reply(200, replies[path]));
}

const text = () => screen.getByLabelText('Is the traffic like the test?').textContent;
const offer = () => screen.queryByRole('link', { name: 'Set up a search like this traffic' });

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('names the drift, and offers a search on the test cluster', async () => {
  serve({}, 0);
  await openApp('/clusters/production?tab=limit');
  expect(text()).toMatch(/Drifted.*Read fan-out1 now, 0 in the test\. The limit may be too high\./);
  expect(offer().getAttribute('href')).toMatch(/new-test\?cluster=staging&like=production$/);
});

test.each([
  [{}, 'Alike'],
  [{ bytesPerSecond: 100 }, 'Not enough data'],
])('offers nothing for %j: %s', async (behavior, word) => {
  serve(behavior);
  await openApp('/clusters/production?tab=limit');
  expect([text(), offer()]).toEqual([expect.stringContaining(word), null]);
});

test('the link fills in the New test page, and plans just that', async () => {
  const sent = serve({});
  await openApp('/new-test?cluster=staging&like=production');
  expect(screen.getByText('Filled in from the traffic of production')).toBeTruthy();
  expect(sent.find(({ path }) => path === 'plans').body).toMatchObject({
    cluster: 'staging',
    request: { sizesBytes: [480, 985, 2000], workload: { batchBytes: 10_500, consumerGroups: 1 } },
  });
});

test('the New test page says when it could not be filled in', async () => {
  serve({ bytesPerSecond: 100 });
  await openApp('/new-test?like=production');
  expect(screen.getByText(/too little traffic.*The form has its defaults/)).toBeTruthy();
});
