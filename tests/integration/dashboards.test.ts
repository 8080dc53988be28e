import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RESOURCE_NAMES } from '../../src/core/capacity/resources';
import { startPreview } from '../../src/preview/server';
import { openStore } from '../../src/runner/store/store';
import { launchBrowser, openPage } from '../support/browser';
import { readChart } from '../support/chart-reading';
import { tempFolder, writeConfig } from '../support/cli';
import { point } from '../support/cluster-status';
import { eventually } from '../support/eventually';
import { runTargets } from '../support/grafana-queries';
import { openPanel } from '../support/panel';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { newRun } from '../support/stored-samples';

// The tests follow one story, in order: two runners side by side, a new limit, lost metrics, and lost runners.

const built = (name) => JSON.parse(readFileSync(path.join(__dirname, '../../dist/headroom-kafka-app', name), 'utf8'));
const [fleet, onCall] = [built('dashboards/fleet.json'), built('dashboards/on-call.json')];
const safeRegion = onCall.panels.find(({ type }) => type === built('panel/plugin.json').id);
const HOSTILE = '<img src=x onerror=alert(1)> "eu" o\'hare $cluster \\';

const limitFile = path.join(tempFolder(), 'limit.json');
function writeLimit(messagesPerSecondAt1kB) {
  const points = [point(100, 4 * messagesPerSecondAt1kB), point(1000, messagesPerSecondAt1kB)];
  const ceilings = { batches: { perSecond: 1e5, bound: 'at-least' } };
  const limit = { formatVersion: 1, brokerCount: 3, points, ceilings, measuredAt: new Date().toISOString() };
  writeFileSync(limitFile, JSON.stringify(limit));
}

const cleanUps = [];
const kept = (thing, cleanUp) => (cleanUps.unshift(() => thing[cleanUp]()), thing);
let exporters, runners, prometheus, page, errors, show, fromMs;

const ask = (targets, more = {}) => {
  const asking = { fromMs, toMs: Date.now(), stepSeconds: 1, cluster: 'production', ...more };
  return runTargets(prometheus.url, targets, asking).then((frames) => ({ ...asking, targets, frames }));
};
const panelOf = (dashboard, title, type?) =>
  dashboard.panels.find((panel) => panel.title === title && (!type || panel.type === type));
const lastValues = ({ frames }) => frames.map(({ fields }) => fields[1]?.values.at(-1));

/** The words or numbers that a stat panel shows. */
async function stat(dashboard, title, more?) {
  const { targets, fieldConfig } = panelOf(dashboard, title, 'stat');
  const words = fieldConfig.defaults.mappings?.[0].options;
  return lastValues(await ask(targets, more)).map((value) => words?.[value]?.text ?? value);
}

/** A table's rows, after Grafana's own transformations. */
async function rows(dashboard, title, more?) {
  const { targets, transformations } = panelOf(dashboard, title);
  const { frames } = await ask(targets, more);
  return page.evaluate(`(async () => {
    const data = await System.import('@grafana/data');
    let frames = ${JSON.stringify(frames)}.map(data.createDataFrame);
    for (const { id, options } of ${JSON.stringify(transformations)}) {
      const { operator } = Object.values(data.standardTransformers).find((known) => known.id === id);
      const { of, lastValueFrom } = await System.import('rxjs');
      frames = await lastValueFrom(of(frames).pipe(operator(options, { interpolate: (text) => text })));
    }
    const [{ fields, length }] = frames;
    const cell = (field, row) => [data.getFieldDisplayName(field, frames[0], frames), field.values[row] ?? null];
    return Array.from({ length }, (_, row) => Object.fromEntries(fields.map((field) => cell(field, row))));
  })()`);
}

async function drawn(targets = safeRegion.targets, more = {}, showing = {}) {
  const panel = await show({ ...(await ask(targets, more)), ...showing });
  const markup = await panel.innerHTML();
  return { text: await panel.innerText(), markup, chart: () => readChart(markup) };
}

/** A linear axis ends a little over the traffic, and leaves out the points of far smaller messages. */
const ON_LOG_AXIS = { options: { axis: 'log' } };

const near = (value) => ({
  asymmetricMatch: (actual) => Math.abs(actual / value - 1) < 0.1,
  toString: () => `${value}`,
});

beforeAll(async () => {
  const brokers = [10e6, 20e6, 30e6].map((bytesPerSecond) => new ScriptedBroker({ bytesPerSecond }));
  exporters = await Promise.all(brokers.map(async (broker) => kept(await servePage(broker), 'close')));
  const busy = kept(await servePage(new ScriptedBroker({ idle: 0.05 })), 'close');
  writeLimit(50_000);
  const watch = { interval: '500ms', window: '15s' };
  const production = { metrics: { exporters: exporters.map(({ url }) => url) }, limit: { file: limitFile }, watch };
  const clusters = { production, [HOSTILE]: { metrics: { exporters: [busy.url] }, watch } };
  const dataDirs = [tempFolder(), tempFolder()];
  runners = await Promise.all(
    dataDirs.map(async (dataDir) => kept(await startServe(writeConfig({ dataDir, clusters })), 'stop')),
  );
  const job = scrapeJob(
    'kafka-headroom',
    runners.map(({ url }) => `${url}/metrics`),
  );
  fromMs = Date.now();
  prometheus = kept(await startPrometheus({ scrape_configs: [{ ...job, honor_labels: true }] }), 'stop');
  const preview = kept(await startPreview({ role: 'Admin' }), 'close');
  ({ page, errors } = await openPage(kept(await launchBrowser(), 'close')));
  show = await openPanel(page, preview.url);

  // A run that only the first runner knows of.
  const store = kept(openStore(dataDirs[0]), 'close');
  store.runs.create({ ...newRun('4f2a'), cluster: HOSTILE });
  await eventually(async () => {
    expect(await prometheus.query('min_over_time(kafka_headroom_load_test_running[2s]) == 1')).toHaveLength(1);
    expect(await prometheus.query('count_over_time(kafka_headroom_utilization_ratio[1m]) > 3')).toHaveLength(2);
  });
});
afterAll(async () => {
  for (const cleanUp of cleanUps) {
    await cleanUp();
  }
});

describe('with two runners side by side', () => {
  const queries = [fleet, onCall].flatMap(({ uid, panels }) =>
    panels.flatMap((panel) =>
      panel.targets.map((target) => [`${uid}, ${panel.title}, ${target.refId}`, target, panel]),
    ),
  );
  // An estimate takes days of history, which these brokers lack.
  test.each(queries.filter(([, { refId }]) => refId !== 'estimate'))(
    '%s finds its series',
    async (_name, target, panel) => {
      await eventually(async () => {
        const { frames } = await ask([target]);
        expect(frames.filter(({ fields }) => !fields[0]?.values.length)).toEqual([]);
        // Only the safe-region panel is handed each runner's own series.
        expect(JSON.stringify(frames).includes('instance')).toBe(panel === safeRegion);
      }, 10_000);
    },
  );

  test('the cluster picker finds both clusters', async () => {
    const [, series, label] = /^label_values\((\w+), (\w+)\)$/.exec(onCall.templating.list[1].query);
    const names = (await prometheus.query(series)).map(({ metric }) => metric[label]);
    expect(new Set(names)).toEqual(new Set(['production', HOSTILE]));
  });

  test('a load test is an annotation of its own cluster only', async () => {
    const marked = async ({ annotations }, cluster?) => {
      const { frames } = await ask([{ refId: 'Anno', expr: annotations.list[0].expr }], { cluster });
      return frames.flatMap(({ fields }) => fields[1]?.labels.kafka_cluster ?? []);
    };
    expect(await marked(fleet)).toEqual([HOSTILE]);
    expect(await marked(onCall, HOSTILE)).toEqual([HOSTILE]);
    expect(await marked(onCall, 'production')).toEqual([]);
  });

  test('figures and counts are not doubled', () =>
    eventually(async () => {
      expect(await stat(onCall, 'State')).toEqual(['OK']);
      expect(await stat(onCall, 'Runs out first')).toEqual([near(0.6)]);
      expect(await stat(onCall, 'Utilization')).toEqual([near(0.4)]);
      expect(await stat(onCall, 'Busiest broker')).toEqual([near(0.6)]);
      expect(await stat(fleet, 'Clusters by state')).toEqual([1, 0, 0, 0, 0, 0, 1]);
    }));

  test('the tables have one row for each cluster and broker', () =>
    eventually(async () => {
      const clusters = await rows(fleet, 'Clusters, worst first');
      expect(clusters.sort((a, b) => a.State - b.State)).toMatchObject([
        { Cluster: HOSTILE, Utilization: null, 'Runs out first': 'handlers', 'Brokers up': 1 },
        {
          Cluster: 'production',
          Utilization: near(0.4),
          'Runs out first': 'boundary',
          'On broker': exporters[2].host,
          Used: near(0.6),
          // The broker at 60% takes half of the one at 40%.
          'One broker lost': near(0.8),
          'Brokers up': 3,
        },
      ]);
      expect(Object.keys(clusters[0]).slice(0, 3)).toEqual(['Cluster', 'State', 'Runs out first']);
      const resources = (await rows(onCall, 'Resources, fullest first')).sort((a, b) => a.Order - b.Order);
      expect(resources.map(({ Resource }) => Resource).sort()).toEqual(
        RESOURCE_NAMES.filter((name) => name !== 'pending-limit').sort(),
      );
      expect([resources[0], resources.at(-1)]).toMatchObject([
        { Resource: 'boundary', 'On broker': exporters[2].host, Used: near(0.6) },
        { 'On broker': '', Used: null },
      ]);
      const brokers = await rows(onCall, 'Brokers, busiest first');
      expect(brokers.sort((a, b) => a.Utilization - b.Utilization)).toMatchObject(
        [0.2, 0.4, 0.6].map((share, at) => ({ Broker: exporters[at].host, Presence: 'up', Utilization: near(share) })),
      );
      // Without a limit one column's query finds nothing.
      expect(await rows(onCall, 'Brokers, busiest first', { cluster: HOSTILE })).toMatchObject([
        { Presence: 'up', Utilization: null, 'Handlers idle': near(0.05) },
      ]);
      expect(await rows(onCall, 'Problems and blind spots', { cluster: HOSTILE })).toContainEqual({
        Code: 'handlers-busy',
      });
    }, 20_000));

  const merged = safeRegion.targets.map((target, at) => ({
    ...target,
    refId: `Q${at}`,
    expr: `max without (instance) (${target.expr})`,
  }));
  const ranged = safeRegion.targets.map(({ expr }, at) => ({ refId: `Q${at}`, expr }));
  test.each([
    ["the dashboard's", safeRegion.targets],
    ['aggregated', merged],
    ['plain range', ranged],
  ])('the panel draws the limit and the live dot from %s queries', (_kind, targets) =>
    eventually(async () => {
      const { text, chart } = await drawn(targets, {}, ON_LOG_AXIS);
      expect(text).toMatch(/OK\s+production.* (59|60|61)% of its limit.* (39|40|41)% of its limit/);
      expect(text).not.toMatch(/Not live|different limits|changed/);
      expect(chart().spots('dot-live')).toEqual([{ bytes: near(1000), rate: near(20_000) }]);
      expect(chart().spots('mark-measured')).toEqual([
        { bytes: near(100), rate: near(200_000) },
        { bytes: near(1000), rate: near(50_000) },
      ]);
    }, 20_000),
  );

  test('the panel has a dot per broker and the one-broker line, or shows the whole cluster', () =>
    eventually(async () => {
      const { text, chart } = await drawn();
      const rates = chart()
        .spots('dot-broker')
        .map(({ rate }) => rate);
      expect(rates.sort((a, b) => a - b)).toEqual([near(10_000), near(20_000), near(30_000)]);
      expect(text).toMatch(/Room to lose a broker/);
      const whole = await drawn(safeRegion.targets, {}, { options: { scope: 'cluster' } });
      expect(whole.chart().spots('dot-live')).toEqual([{ bytes: near(1000), rate: near(60_000) }]);
    }, 20_000));

  test('the query that an empty panel offers is all that it needs', async () => {
    const offered = await (await show(await ask([]))).locator('code').innerText();
    const { text } = await drawn([{ refId: 'A', expr: offered, instant: true, range: true }]);
    expect(text).toMatch(/OK\s+production.*% of its limit/);
  });

  test('the panel names a missing query, and refuses two clusters', async () => {
    const { text, markup } = await drawn(safeRegion.targets.filter(({ refId }) => refId !== 'bytes'));
    expect(text).toMatch(/A query is missing\s+kafka_headroom_bytes_per_second\{kafka_cluster="\$cluster"\}/);
    expect(markup).not.toContain('dot-live');
    const unfiltered = safeRegion.targets.map((target) => ({ ...target, expr: target.expr.replace(/{.*/, '') }));
    expect((await drawn(unfiltered)).text).toContain('The queries return 2 clusters');
  });

  test('the panel shows congestion without a limit, and a hostile name as text', async () => {
    const { text, markup } = await drawn(safeRegion.targets, { cluster: HOSTILE });
    expect(text).toMatch(/Congested/);
    expect(text).toContain(HOSTILE);
    expect(markup).not.toMatch(/<img|"boundary"/);
  });
});

test('after a new limit the panel draws that one, and for an earlier range the old one', async () => {
  const beforeMs = Date.now();
  await sleep(1000);
  writeLimit(21_000);
  await eventually(async () => {
    const { text, chart } = await drawn(safeRegion.targets, {}, ON_LOG_AXIS);
    expect(text).toMatch(/(Near|At|Over) limit.*The limit changed at \d{4}-/s);
    expect(text).not.toContain('different limits');
    expect(chart().spots('mark-measured')).toMatchObject([{ rate: near(84_000) }, { rate: near(21_000) }]);
  });
  const { text, chart } = await drawn(safeRegion.targets, { toMs: beforeMs }, ON_LOG_AXIS);
  expect(text).not.toContain('changed');
  expect(chart().spots('mark-measured')).toMatchObject([{ rate: near(200_000) }, { rate: near(50_000) }]);
});

test('a panel that is not refreshed stops looking live', async () => {
  const panel = await show({ ...(await ask(safeRegion.targets)), options: { staleAfterSeconds: 5 } });
  await panel.getByText('Not live').waitFor();
  expect(await panel.innerText()).toMatch(/As of \d{4}-/);
  expect(await panel.getByTestId('dot-live').count()).toBe(0);
});

test('one runner is enough', async () => {
  await runners[0].stop();
  await eventually(async () => {
    expect(await prometheus.query('kafka_headroom_build_info')).toHaveLength(1);
    expect((await drawn()).chart().spots('dot-live')).toMatchObject([{ rate: near(20_000) }]);
  });
});

test("without the brokers' metrics nothing shows the last figures as the present", async () => {
  exporters.forEach((exporter) => exporter.close());
  await eventually(async () => {
    expect(await stat(onCall, 'State')).toEqual(['Unknown']);
    expect(await stat(onCall, 'Utilization')).toEqual([undefined]);
    const { text, chart } = await drawn();
    expect(text).toMatch(/Unknown.*The runner does not know the traffic/s);
    expect([chart().spots('dot-live').length, chart().spots('dot-last-known').length]).toEqual([0, 1]);
  });
});

test('without a runner the clusters stay listed, and the panel keeps the last limit', async () => {
  await runners[1].stop();
  await eventually(async () => {
    expect(await stat(onCall, 'State')).toEqual(['No runner']);
    expect(await rows(fleet, 'Clusters, worst first')).toHaveLength(2);
    const { text, chart } = await drawn(safeRegion.targets, {}, ON_LOG_AXIS);
    expect(text).toMatch(/Unknown.*Not live.*No runner was reporting/s);
    expect(chart().spots('mark-measured')).toHaveLength(2);
  });
  expect(errors).toEqual([]);
});
