import { SERIES, type SeriesDefinition } from '../../src/core/cluster/series';
import { code, codes, page, prose, table } from './markdown';

const INTRODUCTION = `The runner exports these on \`/metrics\`, whatever names the brokers' own metrics have. The alert rules and the dashboards read
nothing else. Every name begins with \`kafka_headroom_\`, and a value that is unknown is absent.

Two runners export the same series. Reduce them to one with \`max by (kafka_cluster)\` or \`max by (kafka_cluster, broker)\`, and never with \`sum\`.`;

function tableOf(isOfCluster: boolean): string {
  const chosen = Object.values<SeriesDefinition>(SERIES).filter(
    ({ labels }) => labels.includes('kafka_cluster') === isOfCluster,
  );
  return table(
    ['Series', 'Labels', 'Meaning'],
    chosen.map(({ name, labels, help }) => [
      code(name.replace('kafka_headroom_', '')),
      codes(labels.filter((label) => label !== 'kafka_cluster')),
      prose(help),
    ]),
  );
}

export const seriesPage = () =>
  page('Series', 'src/core/cluster/series.ts', [
    INTRODUCTION,
    '## Of a cluster',
    "Each of these also has the label `kafka_cluster`, with the cluster's name from the config.",
    tableOf(true),
    '## Of the runner',
    tableOf(false),
  ]);
