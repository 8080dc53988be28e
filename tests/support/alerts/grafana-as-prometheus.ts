import type { grafanaRules } from '../../../src/core/alerts/grafana-rules';

type GrafanaFile = ReturnType<typeof grafanaRules>;

interface Model {
  expr?: string;
  conditions?: Array<{ evaluator: { params: number[] }; unloadEvaluator?: { params: number[] } }>;
}

function translate(rule: GrafanaFile['groups'][number]['rules'][number]) {
  const model = (id: string): Model => rule.data.find(({ refId }) => refId === id)!.model;
  const { evaluator, unloadEvaluator } = model(rule.condition).conditions![0]!;
  const excess = `(${model('excess').expr})`;
  // Grafana applies the recovery threshold to the alerts that are Pending or Alerting, and not to those that are
  // Recovering (loaded_metrics_reader.go). Those are the ones whose condition was met at the evaluation before.
  const met = `met:${rule.title}`;
  const staysMet = unloadEvaluator ? ` or ${excess} >= ${unloadEvaluator.params[0]} and ${met}` : '';
  const capture = (_whole: string, id: string) => {
    const ofCluster = `(${model(id).expr!.replaceAll('\n', ' ')}) and on (kafka_cluster) label_replace(vector(1), "kafka_cluster", %q, "", "")`;
    return `{{ $found := query (printf \`${ofCluster}\` $labels.kafka_cluster) }}{{ with and $found (first $found) }}`;
  };
  const annotations = Object.entries(rule.annotations).map(([key, text]) => [
    key,
    text.replace(/\{\{ with \$values\.(\w+) \}\}/g, capture),
  ]);
  return [
    { record: met, expr: `${excess} > ${evaluator.params[0]}${staysMet}` },
    {
      alert: rule.title,
      expr: met,
      for: rule.for,
      keep_firing_for: rule.keepFiringFor,
      labels: rule.labels,
      annotations: Object.fromEntries(annotations),
    },
  ];
}

/**
 * Grafana's rules in a form that promtool can evaluate. Their queries, thresholds, times and templates stay as they
 * are; only Grafana's threshold expression and its `$values` are spelled in Prometheus's terms.
 */
export function grafanaAsPrometheus({ groups }: GrafanaFile) {
  return { groups: groups.map(({ name, interval, rules }) => ({ name, interval, rules: rules.flatMap(translate) })) };
}
