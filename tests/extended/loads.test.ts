import { startLab } from '../../src/lab/lab';
import { failure } from '../support/failure';
import { CAP_BYTES_PER_SECOND, cappedLimit, stage, withAdmin } from '../support/staging';

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

test('one broker capped at half the rate of the others sets the rate, and is named', async () => {
  await lab.setCap(2, CAP_BYTES_PER_SECOND / 2);
  const { json } = await stage(lab)
    .run('load staging --consumer-groups 0 --rate 6MB/s --duration 10s')
    .finally(() => lab.setCap(2, CAP_BYTES_PER_SECOND));

  expect(json).toMatchObject({ verdict: 'congested', findings: [{ cause: 'falling-behind', broker: 'broker 2' }] });
  expect(json.delivered.bytesPerSecond / (cappedLimit(0) / 2)).toBeCloseTo(0.97, 1);
});

test('readers that start behind stay behind, and are judged on old data', async () => {
  const { json } = await stage(lab).run('load staging --rate 3MB/s --duration 8s --consumer-backlog 2MB');
  expect(json.verdict).toBe('safe');
  expect(json.acknowledgedMessages - json.readMessages).toBeGreaterThan(5000);
  expect(json.readMessages).toBeGreaterThan(15_000);
});

test('an unrelated topic without a leader is named', async () => {
  const topics = [{ topic: 'orphan', replicaAssignment: [{ partition: 0, replicas: [3] }] }];
  await withAdmin(lab, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  await lab.stopBroker(3);
  const survivors = { bootstrap: lab.bootstrap.slice(0, 2), metrics: { exporters: lab.exporters.slice(0, 2) } };
  const { json } = await stage(lab, survivors).run('load staging --rate 1MB/s --duration 6s');

  expect(json.error).toEqual(failure('congested-at-rest', '"orphan"'));
});
