/** The dashboards' annotation queries, on a real Prometheus that two runners have fed for an hour. */
import { dashboardFiles } from '../../src/dashboards/files';
import { runTargets } from '../support/grafana-queries';
import { prometheusWith, type Written } from '../support/written-scrapes';

const fromMs = (Math.floor(Date.now() / 600_000) - 12) * 600_000;

function scrapeAt(minute: number, pod: string): Written[] {
  const values = {
    'load_test_running{': Number(minute >= 11 && minute < 12),
    'broker_presence_info{broker="kafka-1",presence="down",': minute >= 23 && minute < 24 ? 1 : null,
    'limit_point_bytes_per_second{size_bytes="100",': 10e6 / 3,
    'limit_point_bytes_per_second{size_bytes="1000",': minute < 44 ? 60e6 : 50e6,
  };
  return Object.entries(values).flatMap(([series, value]): Written[] =>
    value === null
      ? []
      : [[`kafka_headroom_${series}kafka_cluster="main",pod="${pod}"}`, value, fromMs + minute * 60_000]],
  );
}

test('each marks its event once, also where a step is ten times as long', async () => {
  const minutes = Array.from({ length: 240 }, (_, index) => index / 4 + 0.05);
  // The second runner joins late, which changes no limit.
  const samples = minutes.flatMap((minute) => [
    ...scrapeAt(minute, 'a'),
    ...(minute > 30 ? scrapeAt(minute, 'b') : []),
  ]);
  const prometheus = await prometheusWith(samples);
  try {
    for (const file of Object.values(dashboardFiles())) {
      const marked = {};
      for (const { name, expr } of JSON.parse(file).annotations.list) {
        const asking = { fromMs, toMs: fromMs + 3_600_000, stepSeconds: 600, cluster: 'main' };
        const frames = await runTargets(prometheus.url, [{ refId: 'Anno', expr }], asking);
        marked[name] = frames.map(({ fields }) => fields[0].values.map((atMs) => (atMs - fromMs) / 60_000));
      }
      expect(marked).toEqual({ 'Load tests': [[20]], 'Brokers down': [[30]], 'Limit changes': [[50]] });
    }
  } finally {
    await prometheus.stop();
  }
});
