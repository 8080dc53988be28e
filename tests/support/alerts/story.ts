import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ALERTS } from '../../../src/core/alerts/catalog';
import { causeQuery } from '../../../src/core/alerts/cause-query';
import { NAME_PREFIX } from '../../../src/core/alerts/definition';
import { RuleSelectors } from '../../../src/core/alerts/promql';
import { ADVICE } from '../../../src/core/capacity/advice';
import { type Forecast, outlookOf } from '../../../src/core/planning/forecast/forecast';
import { SERIES } from '../../../src/core/cluster/series';
import { type Emit, emitCluster } from '../../../src/core/cluster/series-values';
import type { State } from '../../../src/core/cluster/conditions/states';
import type { SimulatedWatch } from '../watched-cluster';
import { grafanaAsPrometheus } from './grafana-as-prometheus';
import { promtool, PROVISIONING, writeYaml } from './promtool';

type Labels = Record<string, string>;

const TURN_SECONDS = 15;
const FIRING = 'ALERTS{alertstate="firing"}';
const LINKS = { grafana_url: 'https://grafana.example/sub/', runbook_url: 'https://wiki.example/kafka#top' };

export const RULE_FILES = {
  Prometheus: () => join(PROVISIONING, 'prometheus/rules.yaml'),
  Grafana: () =>
    writeYaml(grafanaAsPrometheus(parse(readFileSync(join(PROVISIONING, 'alerting/kafka-headroom.yaml'), 'utf8')))),
};

function selector(labels: Labels): string {
  return `{${Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`)}}`;
}

/** "NearLimit" is production's alert, and "staging/NearLimit" another cluster's. "/NoRunner" has no cluster. */
function identify(alert: string): Labels {
  const [cluster = '', name] = alert.includes('/') ? alert.split('/') : ['production', alert];
  return { alertname: NAME_PREFIX + name, ...(cluster && { kafka_cluster: cluster }) };
}

/**
 * Scripted brokers go through the runner's own judging and series code, turn by turn. What that exports is recorded as
 * Prometheus would scrape it, and `end` has promtool evaluate the rules on it and check every expectation.
 */
export class Story {
  /** The runners that answer scrapes. */
  readonly runners = new Set(['runner-a']);
  /** Further labels of a runner's series, as its target and its Prometheus's external labels give them. */
  targetLabels: Record<string, Labels> = {};
  /** The one cluster that a runner watches, if not all. */
  watches: Record<string, string> = {};
  /** Stands for relabeling, or for another release. */
  relabel = (labels: Labels) => labels;
  readonly loaded = new Set<string>();
  labels: Labels = {};
  /** What every cluster's evidence has besides. */
  evidence: SimulatedWatch['evidence'] = {};
  forecasts: Record<string, Forecast> = {};
  /** Each cluster's state, turn by turn. */
  readonly states: Record<string, State[]> = {};
  private turns = 0;
  private readonly lastLoadedMs = new Map<string, number>();
  private readonly series = new Map<string, number[]>();
  private readonly queries: object[] = [];
  private readonly alerts = new Map();

  constructor(
    private readonly rulesFile: string,
    readonly clusters: Record<string, SimulatedWatch>,
  ) {}

  /** `beforeTurn` is told how many minutes of this stretch have gone. */
  pass(minutes: number, beforeTurn: (minutes: number) => void = () => {}): this {
    for (let seconds = 0; seconds < minutes * 60; seconds += TURN_SECONDS) {
      beforeTurn(seconds / 60);
      this.turn();
    }
    return this;
  }

  /** Exactly these alerts fire now. */
  firing(...alerts: string[]): this {
    return this.expectCounts(FIRING, Object.fromEntries(alerts.map((alert) => [alert, 1])));
  }

  /** This alert fires now with these words and the advice for `resource`, with the cluster's labels and no others, and with both links. */
  says(alert: string, summary: string, broker?: string, resource?: string, cause?: string): this {
    const { alertname = '', kafka_cluster: cluster = '' } = identify(alert);
    const definition = ALERTS.find(({ name }) => name === alertname)!;
    const { severity, meaning, advice } = definition;
    const exp_annotations = {
      summary: cause ? `${summary} ${cause}` : summary,
      ...(causeQuery(definition, new RuleSelectors()) && { cause: cause ?? 'none' }),
      description: [meaning, ADVICE[resource], advice].filter(Boolean).join(' '),
      ...(resource && { resource }),
      ...(broker && { broker }),
      dashboard_url: `https://grafana.example/sub/a/headroom-kafka-app?cluster=${encodeURIComponent(cluster)}`,
      runbook_url: `https://wiki.example/kafka#${alertname.toLowerCase()}`,
    };
    // promtool compares all of a rule's alerts at once.
    const key = `${alertname} ${this.now()}`;
    const expected = this.alerts.get(key) ?? { eval_time: this.now(), alertname, exp_alerts: [] };
    expected.exp_alerts.push({ exp_labels: { kafka_cluster: cluster, severity, ...this.labels }, exp_annotations });
    this.alerts.set(key, expected);
    return this;
  }

  /** Over the whole story, these alerts began so many times, and no other did. Throws if any expectation fails. */
  end(beginnings: Record<string, number>): string {
    const begins = `${FIRING} unless ${FIRING} offset 30s`;
    this.expectCounts(`count_over_time((${begins})[${this.now()}:30s])`, beginnings);
    const rules = readFileSync(this.rulesFile, 'utf8');
    const input_series = [...this.series]
      .filter(([series]) => rules.includes(series.slice(0, series.indexOf('{'))))
      .map(([series, values]) => {
        const at = (turn: number) => values[turn] ?? (values[turn - 1] === undefined ? '_' : 'stale');
        return { series, values: Array.from({ length: this.turns }, (_, turn) => at(turn)).join(' ') };
      });
    const test = {
      interval: `${TURN_SECONDS}s`,
      input_series,
      promql_expr_test: this.queries,
      alert_rule_test: [...this.alerts.values()],
    };
    const file = writeYaml({ rule_files: [this.rulesFile], evaluation_interval: '30s', tests: [test] });
    return promtool('test', 'rules', file);
  }

  private now(): string {
    return `${(this.turns - 1) * TURN_SECONDS}s`;
  }

  private expectCounts(query: string, counts: Record<string, number>): this {
    const exp_samples = Object.entries(counts).map(([alert, value]) => ({ labels: selector(identify(alert)), value }));
    this.queries.push({ expr: `sum by (alertname, kafka_cluster) (${query})`, eval_time: this.now(), exp_samples });
    return this;
  }

  private turn(): void {
    const emit: Emit = (key, labels, value) => {
      for (const pod of value === null || value === undefined ? [] : this.runners) {
        if (labels.kafka_cluster && labels.kafka_cluster !== (this.watches[pod] ?? labels.kafka_cluster)) {
          continue;
        }
        const target = { job: 'kafka-headroom', instance: `${pod}:9464`, pod, ...this.targetLabels[pod] };
        const series = SERIES[key].name + selector(this.relabel({ ...labels, ...target }));
        const values = this.series.get(series) ?? [];
        values[this.turns] = Number(value);
        this.series.set(series, values);
      }
    };
    emit('buildInfo', { version: '1.0.0' }, 1);
    emit('linksInfo', LINKS, 1);
    for (const [name, watch] of Object.entries(this.clusters)) {
      const isLoaded = this.loaded.has(name);
      const forecast = this.forecasts[name];
      watch.evidence = {
        estimate: watch.evidence.estimate,
        ...this.evidence,
        isLoaded,
        outlook: forecast ? outlookOf(forecast, watch.nowMs + TURN_SECONDS * 1000) : null,
      };
      const judgment = watch.run(TURN_SECONDS, isLoaded ? undefined : this.lastLoadedMs.get(name))[0]!;
      if (isLoaded) {
        this.lastLoadedMs.set(name, watch.nowMs);
      }
      (this.states[name] ??= []).push(judgment.state);
      emitCluster(emit, { name, labels: this.labels, judgment, pollSeconds: 0.1 }, watch.nowMs);
    }
    this.turns++;
  }
}
