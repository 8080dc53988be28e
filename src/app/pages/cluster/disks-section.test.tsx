import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, reply } from '../../../../tests/support/app';
import { clusterStatus } from '../../../../tests/support/cluster-status';
import { GB, HOUR, watchingLogs } from '../../../../tests/support/simulated-disks';
import { unexplainable } from '../../../core/cluster/causes/explain';
import { statusOf } from '../../../core/cluster/status';

async function open(changes) {
  jest.useFakeTimers();
  answerWith(({ path }) => (path === 'status' ? reply(200, clusterStatus(changes)) : undefined));
  await openApp('/clusters/production?tab=outlook');
}

test('the page has the time until a disk is full, what a broker has left, and the throttle', async () => {
  const logs = { rateAt: () => 30e6, ageSeconds: HOUR, totalBytes: 432 * GB };
  const watch = watchingLogs(logs, { hardware: { networkBytesPerSecond: 100e6 } });
  const gains = { seconds: 120, bytesPerSecond: new Map([[1, 50e6]]) };
  Object.assign(watch.kafka.brokers[2], { bytesBehind: 60 * GB, gains });
  const { disks, recovery } = watch.after(60);
  await open({ disks, recovery });
  expect(screen.getByLabelText('Disks').textContent).toMatch(/kafka-0 \(\/data\)Will be full in 3 h/);
  fireEvent.click(screen.getByRole('tab', { name: 'Brokers and loss' }));
  expect(screen.getByLabelText('Recovery').textContent).toMatch(/60 GB.*20 min.*throttled\.rate=70000000/);
});

test('the cause of a disk that fills without a rise is the topic that grows, as in the headline', async () => {
  const judgment = watchingLogs({ rateAt: () => 30e6, ageSeconds: HOUR, totalBytes: 432 * GB }).after(60);
  const { disks, bindingResource, summary } = statusOf('production', judgment, 0);
  const explanation = { ...unexplainable(0, 'Nothing has risen. The largest user is clicks.'), outcome: 'no-rise' };
  await open({ disks, bindingResource, summary, explanation });
  expect(screen.getByLabelText('State').textContent).toContain('the topic orders');
  expect(screen.getByLabelText('Cause').textContent).toMatch(/^CauseThe topic orders keeps growing on kafka-0/);
});

test('with no disk seen, one line says how to see them', async () => {
  await open({});
  expect(screen.getByLabelText('Disks').textContent).toMatch(/^DisksNot measured\. Set bootstrap/);
});
