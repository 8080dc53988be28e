/**
 * `npm run release-fixture`: has this build store one of everything, on real brokers, and keeps its database, a limit
 * file and its own reading of both in tests/fixtures/releases. It takes about six minutes.
 */
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { type Lab, startLab } from '../../../src/lab/lab';
import { writeConfig } from '../cli';
import { until } from '../load';
import { startServe } from '../serve';
import { CAP_BYTES_PER_SECOND, stage } from '../staging';
import { ask, OFFLINE_CONFIG } from './questions';

const DATABASE = 'kafka-headroom.db';
const TYPED_LIMIT = {
  formatVersion: 1,
  brokerCount: 3,
  points: [{ messageBytes: 1000, messagesPerSecond: 60_000, bytesPerSecond: 60e6, bound: 'measured' }],
};

function hasPeak(database: string) {
  if (!existsSync(database)) {
    return false;
  }
  const db = new Sqlite(database, { readonly: true });
  const row = db.prepare('SELECT 1 FROM daily_peaks').get();
  db.close();
  return row !== undefined;
}

async function storeOneOfEverything(lab: Lab) {
  const staging = stage(lab, { watch: { interval: '2s', window: '20s' } });
  const folder = dirname(staging.config);
  const run = async (line: string) => {
    const { json, stderr } = await staging.run(line);
    if (json.error) {
      throw new Error(stderr);
    }
    return json;
  };
  const database = join(folder, 'data', DATABASE);
  const serve = await startServe(staging.config);
  try {
    // First, because a test's load is kept out of the daily peaks.
    await until(() => hasPeak(database), 90, 1);
    const limit = await run('search staging --sizes 1kB --profile quick');
    await run('limits accept staging');
    await serve.api.call('importLimit', { cluster: 'staging', text: JSON.stringify(TYPED_LIMIT) });

    writeFileSync(
      join(folder, 'day.csv'),
      'time,messages,bytes\n2026-03-01T02:40:00Z,1000,1000000\n2026-03-01T02:40:10Z,2000,2000000\n',
    );
    await run(`replay staging --csv ${join(folder, 'day.csv')}`);

    const request = { kind: 'load', bytesPerSecond: 2e6, durationSeconds: 10 } as const;
    await serve.api.call('startRun', {
      cluster: 'staging',
      confirm: 'staging',
      idempotencyKey: 'a-fixed-load',
      request,
    });
    await until(async () => (await staging.latestRun()).status !== 'running', 90, 1);

    // Last, so that what it leaves in the cluster is still on record.
    const study = staging.start('search staging --sizes 1kB --profile quick --skip-ceilings --vary acks=all,1');
    await until(
      async () => {
        const { request, trials } = await staging.latestRun();
        return request.study && trials.length > 0;
      },
      120,
      1,
    );
    study.child.kill('SIGKILL');
    await study.done;
    return { limit, runs: (await run('runs list')).runs, database };
  } finally {
    await serve.stop();
  }
}

async function main() {
  const lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND });
  const { limit, runs, database } = await storeOneOfEverything(lab).finally(() => lab.stop());
  const db = new Sqlite(database);
  const name = `database-${db.pragma('user_version', { simple: true })}-limit-${limit.formatVersion}`;
  const target = join(__dirname, '../../fixtures/releases', name);
  if (existsSync(target)) {
    throw new Error(`${name} is recorded already, and a recorded release never changes.`);
  }
  mkdirSync(target, { recursive: true });
  db.prepare('VACUUM INTO ?').run(join(target, DATABASE));
  db.close();
  writeFileSync(join(target, 'limit.json'), `${JSON.stringify(limit, null, 2)}\n`);

  const config = writeConfig(OFFLINE_CONFIG);
  [DATABASE, 'limit.json'].forEach((file) => copyFileSync(join(target, file), join(dirname(config), file)));
  const answers = await ask(config, [
    ...['runs list', 'limits list', 'GET events?pageSize=100'],
    ...runs.flatMap(({ id }) => [`runs show ${id}`, `GET runs/${id}`]),
    ...['limits export production', 'limits export filed', 'limits export 2'],
    'plan filed --rate 100MB/s --size 1kB',
  ]);
  writeFileSync(join(target, 'answers.json'), `${JSON.stringify(answers)}\n`);
}

void main();
