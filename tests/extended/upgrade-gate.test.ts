/** examples/upgrade-gate as its README has it. The lab's cap stands in for what an upgrade costs. */
import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { startLab } from '../../src/lab/lab';
import { CLI, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { CAP_BYTES_PER_SECOND, listOurs } from '../support/staging';

jest.setTimeout(900_000);

const cwd = tempFolder();
let lab, prometheus;

function gate(line, variables = {}) {
  const env = {
    ...process.env,
    PATH: cwd + delimiter + process.env.PATH,
    ...{ KAFKA_BOOTSTRAP: lab.bootstrap.join(), PROMETHEUS_URL: prometheus.url, KAFKA_CLUSTER_ID: lab.clusterId },
    ...variables,
  };
  return new Promise((done) =>
    execFile(join(cwd, 'gate.sh'), line.split(' '), { cwd, env }, (error, stdout, stderr) =>
      done({ exitCode: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

function expectEnd({ exitCode, stdout, stderr }, expectedCode, words) {
  process.stderr.write(stdout);
  expect([exitCode, stdout + stderr]).toEqual([expectedCode, expect.stringContaining(words)]);
}

beforeAll(async () => {
  cpSync(join(__dirname, '../../examples/upgrade-gate'), cwd, { recursive: true });
  symlinkSync(CLI, join(cwd, 'kafka-headroom'));
  lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND });
  prometheus = await startPrometheus({ scrape_configs: [scrapeJob('kafka-staging', lab.exporters)] });
  await eventually(async () => expect(await prometheus.query('sum_over_time(up[1m]) > 5')).toHaveLength(3));
});
afterAll(() => Promise.all([prometheus?.stop(), lab?.stop()]));

test('without a baseline, or on a cluster that was not offered, nothing passes', async () => {
  expectEnd(await gate('before staging', { KAFKA_CLUSTER_ID: 'another-cluster' }), 2, lab.clusterId);
  expectEnd(await gate('after staging'), 2, 'no baseline');
  expectEnd(await gate('before'), 2, 'Usage');
});

test('the baseline is measured', async () => {
  expectEnd(await gate('before staging --sizes 1kB --profile quick --skip-ceilings'), 0, 'before.html');
});

test('an upgrade that costs nothing passes', async () => {
  expectEnd(await gate('after staging'), 0, 'Gate at 90%: passed');
});

test('one that costs a third fails', async () => {
  await Promise.all(lab.brokers.map(({ id }) => lab.setCap(id, (CAP_BYTES_PER_SECOND * 2) / 3)));
  expectEnd(await gate('after staging'), 1, 'Gate at 90%: failed');
  expect(existsSync(join(cwd, 'after.html'))).toBe(true);
  expect(await listOurs(lab)).toEqual([]);
});
