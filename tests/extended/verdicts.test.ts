import { startLab } from '../../src/lab/lab';
import { startFaultProxy } from '../support/fault-proxy';
import { repeatIfInconclusive } from '../support/inconclusive';
import { until } from '../support/load';
import { listOurs, stage } from '../support/staging';

const BRIEF_LOAD = 'load staging --rate 2MB/s --duration 6s';

let lab;
beforeAll(async () => (lab = await startLab({ brokers: 1 })));
afterAll(() => lab?.stop());

async function countedByBroker(meter) {
  const page = await (await fetch(lab.exporters[0])).text();
  return Number(new RegExp(`^kafka_server_brokertopicmetrics_${meter}_total (.+)$`, 'm').exec(page)[1]);
}

/** Runs a load, and adds what the broker counted meanwhile. */
async function runCounted(staging, line) {
  const [bytesBefore, messagesBefore] = [await countedByBroker('bytesin'), await countedByBroker('messagesin')];
  const { json } = await staging.run(line);
  const countedBytes = (await countedByBroker('bytesin')) - bytesBefore;
  return { json, countedBytes, countedMessages: (await countedByBroker('messagesin')) - messagesBefore };
}

test('compressed payloads have the ratio that was asked for, and rates are in the bytes that the broker counts', async () => {
  const { json, countedBytes, countedMessages } = await repeatIfInconclusive(() =>
    runCounted(stage(lab), `${BRIEF_LOAD} --size 512 --compression zstd --compression-ratio 4`),
  );

  expect(json.verdict).toBe('safe');
  expect(json.acknowledgedMessages / countedMessages).toBeCloseTo(1, 2);
  expect((json.acknowledgedMessages * 512) / countedBytes / 4).toBeCloseTo(1, 1);
  const reportedBytesPerMessage = json.delivered.bytesPerSecond / json.delivered.messagesPerSecond;
  expect(reportedBytesPerMessage / (countedBytes / countedMessages)).toBeCloseTo(1, 1);
});

test('a latency bound makes a slow trial congested', async () => {
  const { json } = await repeatIfInconclusive(() => stage(lab, { thresholds: { latencyP99Ms: 0.01 } }).run(BRIEF_LOAD));
  expect(json).toMatchObject({ verdict: 'congested', causes: expect.arrayContaining(['too-slow']) });
});

describe('behind a faulty broker', () => {
  let proxy;
  beforeEach(async () => (proxy = await startFaultProxy(lab.bootstrap)));
  afterEach(() => proxy.stop());
  const behindProxy = () => stage(lab, { bootstrap: proxy.bootstrap });

  test('error 29 on every Produce is a set-up error', async () => {
    proxy.setFaults({ produceError: { code: 29, every: 1 } });
    const { exitCode, json } = await behindProxy().run('search staging --profile quick');
    expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { code: 'set-up-error' } });
    expect(json.error.message).toContain('TOPIC_AUTHORIZATION_FAILED');
    expect(await listOurs(lab)).toEqual([]);
  });

  test('with error 19 on half of them, only the acknowledged records count', async () => {
    proxy.setFaults({ produceError: { code: 19, every: 2 } });
    // Without readers, whose commits the broker would count as messages too. With idempotence, one failed batch would
    // take those behind it along.
    const line = `${BRIEF_LOAD} --consumer-groups 0 --no-idempotent`;
    const { json, countedMessages } = await repeatIfInconclusive(() => runCounted(behindProxy(), line));
    expect(json).toMatchObject({ verdict: 'congested', errors: [{ code: 19, name: 'NOT_ENOUGH_REPLICAS' }] });
    expect(json.delivered.messagesPerSecond / json.evidence.offered.messagesPerSecond).toBeCloseTo(0.5, 0.7);
    expect(json.acknowledgedMessages / countedMessages).toBeCloseTo(1, 2);
  });

  test('set-up waits while Metadata answers error 3 for the new topic', async () => {
    const { json } = await repeatIfInconclusive(async () => {
      proxy.setFaults({ metadataError: { code: 3 } });
      const { output, done } = behindProxy().start(BRIEF_LOAD);
      await until(() => output.stderr.includes('test topics'), 60);
      const failedAtCreation = proxy.failedTopicCount();
      await until(() => proxy.failedTopicCount() >= failedAtCreation + 3);
      proxy.setFaults({});
      return done;
    });
    expect(json.verdict).toBe('safe');
  });
});

test('a produce quota makes the trial inconclusive, and is named', async () => {
  const quota = '--alter --add-config producer_byte_rate=100000 --entity-type clients --entity-name kafka-headroom';
  const tool = await lab.runTool('org.apache.kafka.tools.ConfigCommand', [
    '--bootstrap-server',
    lab.bootstrap[0],
    ...quota.split(' '),
  ]);
  expect(tool).toMatchObject({ exitCode: 0 });

  const { exitCode, json } = await stage(lab).run(BRIEF_LOAD);
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, verdict: 'inconclusive' });
  expect(json.causes[0]).toBe('quota');
  expect(json.findings[0].message).toContain('producer_byte_rate');
});
