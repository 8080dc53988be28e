// What Grafana's Prometheus data source does between a dashboard's queries and its panels, modeled on its source.

export interface Target {
  refId: string;
  expr: string;
  instant?: boolean;
  range?: boolean;
  format?: string;
}

export interface Asking {
  fromMs: number;
  toMs: number;
  stepSeconds: number;
  cluster?: string;
}

interface Result {
  metric: Record<string, string>;
  value?: [number, string];
  values?: Array<[number, string]>;
}

/** Without the toggle prometheusSpecialCharsInLabelValues, which is off by default, a double quote stays as it is. */
const escaped = (value: string) => value.replaceAll('\\', '\\\\').replaceAll("'", "\\\\'");

function interpolate(expr: string, { fromMs, toMs, stepSeconds, cluster = '' }: Asking): string {
  return expr
    .replaceAll('$__interval', `${stepSeconds}s`)
    .replaceAll('$__range', `${Math.round((toMs - fromMs) / 1000)}s`)
    .replace(/\$cluster|\$\{cluster:raw\}/g, (variable) => (variable === '$cluster' ? escaped(cluster) : cluster));
}

async function ask(url: string, expr: string, resultType: 'vector' | 'matrix', asking: Asking): Promise<Result[]> {
  const { fromMs, toMs, stepSeconds } = asking;
  const aligned = (ms: number) => `${Math.floor(ms / 1000 / stepSeconds) * stepSeconds}`;
  const [path, times] =
    resultType === 'vector'
      ? ['query', { time: `${toMs / 1000}` }]
      : ['query_range', { start: aligned(fromMs), end: aligned(toMs), step: `${stepSeconds}` }];
  const body = new URLSearchParams({ query: interpolate(expr, asking), ...times });
  const { data, error } = JSON.parse(await (await fetch(`${url}/api/v1/${path}`, { method: 'POST', body })).text());
  if (error) {
    throw new Error(`${error} in ${expr}`);
  }
  return data.result;
}

export function frameOf(refId: string, { metric, value, values = [value!] }: Result, stepSeconds: number) {
  const time = { name: 'Time', type: 'time', config: { interval: stepSeconds * 1000 } };
  return {
    refId,
    meta: { custom: { resultType: value ? 'vector' : 'matrix' } },
    fields: [
      { ...time, values: values.map(([seconds]) => Math.round(seconds * 1000)) },
      {
        name: metric.__name__ ?? 'Value',
        type: 'number',
        labels: metric,
        values: values.map(([, text]) => Number(text)),
      },
    ],
  };
}

function tableOf(refId: string, results: Result[], valueName: string) {
  const labels = [...new Set(results.flatMap(({ metric }) => Object.keys(metric).sort()))];
  return {
    refId,
    fields: [
      { name: 'Time', type: 'time', values: results.map(({ value }) => value![0] * 1000) },
      ...labels.map((name) => ({ name, type: 'string', values: results.map(({ metric }) => metric[name] ?? '') })),
      { name: valueName, type: 'number', values: results.map(({ value }) => Number(value![1])) },
    ],
  };
}

/** One frame for each series, and one without fields for an empty result. A table has one frame for each query. */
export async function runTargets(url: string, targets: Target[], asking: Asking) {
  const frames = [];
  for (const { refId, expr, instant, range = !instant, format } of targets) {
    for (const resultType of [range && 'matrix', instant && 'vector'] as const) {
      const results = resultType && (await ask(url, expr, resultType, asking));
      if (results && format === 'table') {
        frames.push(tableOf(refId, results, targets.length > 1 ? `Value #${refId}` : 'Value'));
      } else if (results) {
        const name = range && resultType === 'vector' ? `${refId}-Instant` : refId;
        const found = results.map((result) => frameOf(name, result, asking.stepSeconds));
        frames.push(...(found.length > 0 ? found : [{ refId: name, fields: [] }]));
      }
    }
  }
  return frames;
}
