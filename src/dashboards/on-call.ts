import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import { SERIES, type SeriesKey } from '../core/cluster/series';
import { INPUTS } from '../panel/inputs';
import safeRegion from '../panel/plugin.json';
import app from '../plugin.json';
import { DATASOURCE, figure, frame, graph, query, RESOURCE_WORDS, STATE_WORDS, stateTimeline } from './parts';
import { Queries } from './promql';
import { joinedTable, PERCENT } from './table';

export const ON_CALL_UID = 'kafka-headroom-on-call';

/**
 * A raw string. Between double quotes, Grafana's own escaping leaves a `"` as it is and puts a backslash before a `'`,
 * and none of its other formats escapes both a quote and a backslash.
 */
const one = new Queries('kafka_cluster=`${cluster:raw}`');
/** A graph of a hundred brokers cannot be read, so each step keeps its worst few. */
const WORST_BROKERS = 10;

function clusterPicker() {
  return new dashboard.QueryVariableBuilder('cluster')
    .label('Cluster')
    .datasource(DATASOURCE)
    .query(`label_values(${SERIES.clusterInfo.name}, kafka_cluster)`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

function headline() {
  const now = (title: string, description: string, expr: string, legend?: string) =>
    figure(title, description)
      .withTarget(query('now', expr, legend).instant())
      .span(4);
  const share = (...args: Parameters<typeof now>) =>
    now(...args)
      .unit(PERCENT.unit)
      .decimals(0);
  return [
    now(
      'State',
      'The first that applies of congested, near limit, degraded, unknown, low headroom and OK.',
      one.state(),
    )
      .mappings(STATE_WORDS)
      .colorMode(common.BigValueColorMode.Value),
    share(
      'Runs out first',
      'The resource that runs out first, and its broker.',
      one.binding(),
      '{{resource}} on {{broker}}',
    ).textMode(common.BigValueTextMode.ValueAndName),
    share(
      'Utilization',
      "The mean broker's traffic as a share of the limit: a measured, a typed or an estimated one.",
      one.utilizationByBasis(),
      '{{basis}} limit',
    ).textMode(common.BigValueTextMode.ValueAndName),
    share('Busiest broker', 'Its utilization.', `topk(1, ${one.now('brokerUtilization')})`, '{{broker}}').textMode(
      common.BigValueTextMode.ValueAndName,
    ),
    share(
      'One broker lost',
      'The fullest resource of any survivor, after the worst loss of one broker.',
      one.now('fullestAfterLoss'),
    ),
    now('Data age', "The age of the brokers' newest metrics.", one.dataAge()).unit('s').decimals(0),
  ];
}

function chart() {
  const targets = INPUTS.map(({ key, overTime }) => {
    const target = query(key, one.raw(key));
    return overTime ? target.rangeAndInstant() : target.instant();
  });
  return new dashboard.PanelBuilder().type(safeRegion.id).title('Safe region').datasource(DATASOURCE).targets(targets);
}

function resources() {
  return joinedTable(
    'Resources, fullest first',
    [
      { title: 'Resource', label: 'resource', options: { mappings: RESOURCE_WORDS } },
      { title: 'Used', expr: one.resourceRatios(), options: { ...PERCENT, noValue: 'Unseen' } },
      { title: 'On broker', label: 'broker', options: { noValue: '–' } },
      { title: 'Order', expr: one.resourceRanks() },
    ],
    { by: 'Order', descending: false },
  ).description('"kafka-headroom check" says what would show a resource that is unseen.');
}

function brokers() {
  return joinedTable(
    'Brokers, busiest first',
    [
      { title: 'Broker', label: 'broker' },
      { title: 'Presence', expr: one.word('brokerPresence', 'presence'), label: 'presence' },
      { title: 'Fullest resource', expr: one.now('brokerResource'), options: PERCENT },
      { title: 'Utilization', expr: one.now('brokerUtilization'), options: PERCENT },
      { title: 'Handlers idle', expr: one.now('brokerHandlerIdle', 'min'), options: PERCENT },
      { title: 'Under-replicated', expr: one.now('brokerUnderReplicated') },
    ],
    { by: 'Utilization', descending: true },
  );
}

function findings() {
  return joinedTable(
    'Problems and blind spots',
    [{ title: 'Code', expr: one.words('problem', 'code'), label: 'code' }],
    {
      by: 'Code',
      descending: false,
    },
  ).noValue('None reported');
}

function graphs() {
  const bound = (legend: string, key: SeriesKey, stricter: 'min' | 'max' = 'min'): [string, string] => [
    legend,
    one.now(key, stricter),
  ];
  return [
    graph(
      'Utilization',
      PERCENT.unit,
      {
        cluster: ['Mean broker', one.peak('utilization')],
        busiest: ['Busiest broker', one.peak('brokerUtilization', 'max', 'kafka_cluster')],
      },
      { nearLimit: bound('Near limit', 'nearLimitThreshold'), line: bound('Headroom line', 'headroomLineThreshold') },
    ),
    graph(
      'Bytes in per broker',
      'Bps',
      { bytes: ['Mean broker', one.peak('bytes')] },
      { boundary: bound('Boundary', 'boundaryBytes'), line: bound('Headroom line', 'headroomLineBytes') },
    ),
    graph(
      'Request handlers idle',
      PERCENT.unit,
      { brokers: ['{{broker}}', `bottomk(${WORST_BROKERS}, ${one.peak('brokerHandlerIdle', 'min')})`] },
      {
        congested: bound('Congested under', 'handlerIdleThreshold', 'max'),
        warning: bound('Warning under', 'handlerIdleWarningThreshold', 'max'),
      },
    ).max(1),
    graph(
      'Share of the window with a shrunk in-sync replica set',
      PERCENT.unit,
      { shrunk: ['Shrunk', one.peak('isrShrunk')] },
      { congested: bound('Congested over', 'isrShrunkThreshold') },
    ).max(1),
    graph(
      'Resources, each on its fullest broker',
      PERCENT.unit,
      { resources: ['{{resource}}', one.peak('resourceRatio', 'max', 'resource')] },
      { line: bound('Headroom line', 'headroomLineThreshold') },
    ),
    graph('Top topics, whole cluster', 'Bps', { topics: ['{{topic}}', one.peak('topicBytes', 'max', 'topic')] }),
  ];
}

export function onCallDashboard() {
  const board = frame('Kafka Headroom: on call', ON_CALL_UID, one, `/a/${app.id}?cluster=\${cluster:percentencode}`)
    .description('Whether one Kafka cluster is at its limit, which broker, and why.')
    .time({ from: 'now-1h', to: 'now' })
    .withVariable(clusterPicker());
  headline().forEach((panel) => board.withPanel(panel));
  board
    .withPanel(chart().span(14).height(14))
    .withPanel(resources().span(10).height(14))
    .withPanel(brokers().span(24).height(8))
    .withPanel(stateTimeline(one).span(24).height(4));
  graphs().forEach((panel) => board.withPanel(panel));
  return board.withPanel(findings().span(24).height(8)).build();
}
