/** What both dashboards mark on their graphs. All of it comes from the runner's series, so no browser need be open. */
import { AnnotationQueryBuilder } from '@grafana/grafana-foundation-sdk/dashboard';
import { Selectors } from '../core/cluster/selectors';
import type { Queries } from './promql';

export function annotationsOf(queries: Queries, datasource: { type: string; uid: string }) {
  const isFleet = queries.raw('clusterInfo') === new Selectors().raw('clusterInfo');
  const annotation = (name: string, color: string, expr: string, title: string, text: string) =>
    new AnnotationQueryBuilder()
      .name(name)
      .datasource(datasource)
      .iconColor(color)
      .expr(expr)
      .step('15s')
      .titleFormat(title)
      .textFormat(text)
      .tagKeys('kafka_cluster');
  const down = queries.raw('brokerPresence', 'presence="down"');
  const limitAt = (offset: string) =>
    `sum by (kafka_cluster) (max by (kafka_cluster, size_bytes) (${queries.raw('limitPoint')}${offset}))`;
  // A fleet always has some broker down, so there the last two are a click away.
  return [
    annotation(
      'Load tests',
      'purple',
      `${queries.peak('loadTestRunning')} == 1`,
      'Load test',
      'A run loads {{kafka_cluster}}.',
    ).enable(true),
    annotation(
      'Brokers down',
      'orange',
      `max by (kafka_cluster, broker) (max_over_time(${down}[$__interval]) or ${down}) == 1`,
      'Broker down',
      '{{broker}} of {{kafka_cluster}} is down.',
    ).enable(!isFleet),
    annotation(
      'Limit changes',
      'blue',
      // Sums of the same numbers in another order differ in their last digits.
      `abs(${limitAt('')} - ${limitAt(' offset $__interval')}) > 1`,
      'Limit changed',
      '{{kafka_cluster}} has another limit.',
    ).enable(!isFleet),
  ];
}
