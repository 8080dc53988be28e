/** The second promise: what a release has stored opens whole in every later one. */
import { copyFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { thresholdsSchema } from '../../src/core/capacity/congestion';
import { LIMIT_FORMAT_VERSION } from '../../src/core/capacity/limit';
import { requestToResume } from '../../src/runner/testing/runs/resume';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { failure } from '../support/failure';
import { ask, OFFLINE_CONFIG } from '../support/releases/questions';

const RELEASES = join(__dirname, '../fixtures/releases');
const DATABASE = 'kafka-headroom.db';

function rowsOf(db): Record<string, object[]> {
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  return Object.fromEntries(tables.map((table) => [table, db.prepare(`SELECT * FROM "${table}"`).all()]));
}

const between = (least, most) => ({ asymmetricMatch: (count) => count >= least && count <= most });

/**
 * Two corrections ask for more brokers than releases did. A plan keeps the survivors of a loss under 95% of the limit,
 * not 100%. And a typed rate is held against the ceilings too, of which a fixture's lies 2.3% under its boundary.
 */
function corrected(answers) {
  return JSON.parse(JSON.stringify(answers), (_key, value) => {
    if (!value?.needs || value.traffic.bytesOutPerSecond !== null) {
      return value;
    }
    const { needs, brokers, traffic, rule, canShrink, currentBrokers, headroomRatio, peakDate } = value;
    const mostOf = (count, rule) =>
      ({ headroom: Math.ceil(count * 1.023), 'one-broker': Math.ceil((count * 1.023) / 0.95) })[rule] ?? count;
    return {
      ...{ rule, canShrink, currentBrokers, headroomRatio, peakDate },
      brokers: between(brokers, mostOf(brokers, rule)),
      needs: needs.map((need) => ({ ...need, brokers: between(need.brokers, mostOf(need.brokers, need.rule)) })),
      traffic: { bytesPerSecond: traffic.bytesPerSecond, messagesPerSecond: traffic.messagesPerSecond },
    };
  });
}

/** The columns of version 5 that are now kept by name in `figures`. */
const TRAFFIC_NAMES = { messages: 'messagesPerSecond', bytes: 'bytesPerSecond' };
const FIGURE_NAMES = {
  history: {
    ...TRAFFIC_NAMES,
    brokers: 'brokerCount',
    utilization: 'utilization',
    handler_idle: 'handlerIdleRatio',
    isr_shrunk: 'isrShrunkShare',
  },
  daily_peaks: { ...TRAFFIC_NAMES, bytes_out: 'bytesOutPerSecond', batches: 'batchesPerSecond' },
};

/** Today's rows, each with those columns too, as the store itself reads them. */
function rowsWithColumnsOf({ db, history, peaks }) {
  const rows = rowsOf(db);
  const read = {
    history: ({ cluster, slot_ms, at_ms }) => history.read(cluster, slot_ms, { fromMs: at_ms, toMs: at_ms + 1 })[0],
    daily_peaks: ({ cluster, day }) => peaks.read(cluster, day, day)[0].traffic,
  };
  for (const [table, names] of Object.entries(FIGURE_NAMES)) {
    for (const row of rows[table]) {
      const figures = read[table](row);
      Object.entries(names).forEach(([column, name]) => (row[column] = figures[name]));
    }
  }
  return rows;
}

test('numbers of every kind, and unknown ones, come through exactly from the columns of version 5', () => {
  const copy = join(tempFolder(), DATABASE);
  copyFileSync(join(RELEASES, 'database-5-limit-1', DATABASE), copy);
  const released = new Sqlite(copy);
  const numbers = [0, 0.1 + 0.2, 1e9 / 3, 5e-324, Number.MAX_VALUE, null];
  numbers.forEach((value, at) => {
    released
      .prepare(
        "INSERT INTO history VALUES ('odd', 1000, @at, @value, @value, nullif(@at, 0), min(@value, 1), @value, @value)",
      )
      .run({ at, value });
    released.prepare("INSERT INTO daily_peaks VALUES ('odd', @at, 3, 1, 1, 2, @value, @value)").run({ at, value });
  });
  const before = rowsOf(released);
  released.close();
  const store = openStore(dirname(copy));
  expect(rowsWithColumnsOf(store)).toMatchObject(before);
  store.close();
});

test('today\'s formats have a fixture, which "npm run release-fixture" makes', () => {
  const { db, close } = openStore(tempFolder());
  const name = `database-${db.pragma('user_version', { simple: true })}-limit-${LIMIT_FORMAT_VERSION}`;
  close();
  expect(readdirSync(RELEASES)).toContain(name);
});

describe.each(readdirSync(RELEASES))('%s', (name) => {
  const recorded = JSON.parse(readFileSync(join(RELEASES, name, 'answers.json'), 'utf8'));
  const runs = recorded['runs list'].runs;
  function install() {
    const config = writeConfig(OFFLINE_CONFIG);
    cpSync(join(RELEASES, name), dirname(config), { recursive: true });
    return config;
  }

  test('every row of every table is kept', () => {
    const copy = join(tempFolder(), DATABASE);
    copyFileSync(join(RELEASES, name, DATABASE), copy);
    const released = new Sqlite(copy, { readonly: true });
    const before = rowsOf(released);
    released.close();
    // An empty table would prove nothing. Only release 0.1.0 wrote annotations.
    expect(Object.keys(before).filter((table) => before[table].length === 0 && table !== 'annotations')).toEqual([]);

    const store = openStore(dirname(copy));
    expect(rowsWithColumnsOf(store)).toMatchObject(before);
    expect(store.db.pragma('integrity_check', { simple: true })).toBe('ok');
    store.close();
  });

  test('commands and routes give the answers that the release gave', async () => {
    expect(await ask(install(), Object.keys(recorded))).toMatchObject(corrected(recorded));
  });

  test('every run still makes a report', async () => {
    const config = install();
    for (const { id } of runs) {
      const { exitCode, stdout } = await runCli(['report', id, '--output', '-', '--config', config]);
      expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringMatching(`^<!doctype html>[^]*${id}`) });
    }
  });

  test('its history and daily peaks are read, and its interrupted search may resume', () => {
    const store = openStore(dirname(install()));
    const traffic = { bytesPerSecond: expect.any(Number) };
    expect(store.history.read('staging', 60_000, { fromMs: 0, toMs: 8e15 })).toContainEqual(
      expect.objectContaining(traffic),
    );
    expect(store.peaks.read('staging', 0, 1e6)[0]).toMatchObject({ brokerCount: 3, traffic });

    const run = store.runs.require(runs.find(({ status }) => status === 'interrupted').id);
    const { clusterId, kafkaVersion, brokerSettings } = recorded['limits export production'].fingerprint;
    const testClusterWith = (thresholds) => ({
      cluster: { id: clusterId, brokerIds: [1, 2, 3], racks: new Map() },
      recorder: { kafkaVersion },
      settings: { fingerprint: brokerSettings },
      config: { thresholds: thresholdsSchema.parse(thresholds) },
    });
    // Sent as an order, it must run the same clients again.
    expect(run.request.workload).toMatchObject({ clients: 'bulk', idempotent: false });
    expect(requestToResume(store, run)(testClusterWith({}))).toEqual(run.request);
    expect(() => requestToResume(store, run)(testClusterWith({ handlerIdleRatio: 0.3 }))).toThrow(
      failure('not-resumable', 'thresholds'),
    );
    store.close();
  });
});
