import * as common from '@grafana/grafana-foundation-sdk/common';
import { NAMED } from '../core/cluster/selectors';
import app from '../plugin.json';
import { ON_CALL_UID } from './on-call';
import {
  figure,
  frame,
  graph,
  lookOf,
  mapping,
  plainColor,
  query,
  RESOURCE_WORDS,
  STATE_WORDS,
  stateTimeline,
} from './parts';
import { Queries, SHOWN_STATES, stateCode } from './promql';
import { joinedTable, PERCENT, THRESHOLD } from './table';

const all = new Queries(NAMED);

function counts() {
  const panel = figure('Clusters by state', 'No runner: reported earlier in the time range, but not at its end.')
    .textMode(common.BigValueTextMode.ValueAndName)
    .span(24);
  for (const state of SHOWN_STATES.toSorted((a, b) => stateCode(a) - stateCode(b))) {
    const { text, color } = lookOf(state);
    panel
      .withTarget(query(state, `sum((${all.state()}) == bool ${stateCode(state)})`, text).instant())
      .overrideByQuery(state, [{ id: 'thresholds', value: plainColor('text', { value: 1, color }).build() }]);
  }
  return panel;
}

function clusters() {
  const url = `/d/${ON_CALL_UID}?var-cluster=\${__value.raw:percentencode}&\${datasource:queryparam}&\${__url_time_range}`;
  const stateLook = { mappings: STATE_WORDS, 'custom.cellOptions': { type: 'color-background' } };
  const testing = mapping({ 0: { text: 'No' }, 1: { text: 'Running' } });
  return joinedTable(
    'Clusters, worst first',
    [
      { title: 'Cluster', label: 'kafka_cluster', options: { links: [{ title: 'On-call dashboard', url }] } },
      { title: 'State', expr: all.state(), options: stateLook },
      { title: 'Runs out first', label: 'resource', options: { mappings: RESOURCE_WORDS } },
      { title: 'On broker', label: 'broker' },
      { title: 'Used', expr: all.binding(), options: PERCENT },
      { title: 'Utilization', expr: all.now('utilization'), options: PERCENT },
      {
        title: 'Estimated',
        expr: all.isEstimated(),
        options: { mappings: mapping({ 0: { text: 'No' }, 1: { text: 'Yes' } }) },
      },
      { title: 'Headroom line', expr: all.now('headroomLineThreshold', 'min'), options: THRESHOLD },
      { title: 'Busiest broker', expr: all.busiestBroker(), options: PERCENT },
      { title: 'One broker lost', expr: all.now('fullestAfterLoss'), options: PERCENT },
      { title: 'Can lose', expr: all.now('brokersItCanLose', 'min') },
      { title: 'Brokers up', expr: all.now('brokers', 'min', 'presence="up"') },
      { title: 'Load test', expr: all.now('loadTestRunning'), options: { mappings: testing } },
      { title: 'Data age', expr: all.dataAge(), options: { unit: 's', decimals: 0 } },
      { title: 'Limit age', expr: all.now('limitAge'), options: { unit: 's', decimals: 0 } },
    ],
    { by: 'State', descending: false },
  );
}

export function fleetDashboard() {
  const byCluster = (title: string, expr: string) =>
    graph(title, PERCENT.unit, { clusters: ['{{kafka_cluster}}', expr] });
  return frame('Kafka Headroom: fleet', 'kafka-headroom-fleet', all, `/a/${app.id}`)
    .description('How close every Kafka cluster is to its limit.')
    .time({ from: 'now-6h', to: 'now' })
    .withPanel(counts())
    .withPanel(clusters().span(24).height(10))
    .withPanel(byCluster('The resource that binds', all.peak('bindingResource', 'max', 'kafka_cluster')).span(24))
    .withPanel(byCluster('Utilization', all.peak('utilization')))
    .withPanel(byCluster('Utilization of the busiest broker', all.peak('brokerUtilization', 'max', 'kafka_cluster')))
    .withPanel(stateTimeline(all).span(24).height(10))
    .build();
}
