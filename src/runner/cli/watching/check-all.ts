import { groupBy, sum } from '../../../core/base/statistics';
import { formatPercent } from '../../../core/base/units';
import { counted, listNames, orUnknown } from '../../../core/base/words';
import { formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { worstFirst } from '../../../core/cluster/ranking';
import { stateWordOf } from '../../../core/cluster/state-words';
import { describeWhen } from '../../../core/planning/forecast/dates';
import { isDue } from '../../../core/planning/forecast/forecast';
import type { Context } from '../context';
import type { Documents } from '../documents';
import { bullets, printJson, printText } from '../output/print';
import { withProgressLine } from '../output/progress-line';
import { renderTable } from '../output/table';
import { checkDocumentOf } from './check-document';
import { windowSecondsOf } from './look';

type Row = Documents['check --all']['clusters'][number];

const stateOf = ({ state, bindingResource }: Row) => stateWordOf(state, bindingResource).toLowerCase();

const lossOf = ({ canLoseBroker: { verdict, capacity } }: Row) =>
  verdict === 'unknown' && capacity === 'yes' ? 'load fits' : verdict;

function whenOf({ forecast }: Row): string {
  const { resource, likely, basis } = forecast;
  const mark = resource === 'boundary' && basis === 'estimated' ? ' (est.)' : '';
  return resource && likely ? `${RESOURCES[resource].label}${mark}, ${describeWhen(forecast)}` : describeWhen(forecast);
}

function table(rows: readonly Row[]): string {
  return renderTable(
    ['Cluster', 'State', 'Brokers', 'Runs out first', 'Used', 'Limit', 'Can lose one', 'Reaches its line'],
    rows.map((row) => [
      row.name,
      stateOf(row),
      orUnknown(row.brokerCount, String),
      orUnknown(row.bindingResource, ({ kind }) => RESOURCES[kind].label),
      row.bindingResource ? formatRatio(row.bindingResource) : '',
      row.basis ?? 'none',
      lossOf(row),
      whenOf(row),
    ]),
  );
}

/** Clusters with the same thing to say share a line. */
function sharedLines(rows: readonly Row[], textOf: (row: Row) => string): string[] {
  return [...groupBy(rows, textOf)].map(([text, alike]) => `${listNames(alike.map(({ name }) => name))}: ${text}`);
}

function report(rows: readonly Row[]): string {
  const tally = [...groupBy(rows, stateOf)].map(([state, { length }]) => `${length} ${state}`);
  const unwell = rows.filter(({ state }) => state !== 'ok');
  const unforeseen = rows.filter(({ forecast }) => forecast.outcome === 'unknown');
  return [
    `${counted(rows.length, 'cluster')}: ${tally.join(', ')}.`,
    table(rows),
    bullets(
      'Why:',
      sharedLines(unwell, ({ summary }) => summary),
    ),
    bullets(
      'Causes:',
      rows.flatMap(({ name, explanation }) => (explanation?.cause ? `${name}: ${explanation.summary}` : [])),
    ),
    bullets(
      'No forecast:',
      sharedLines(unforeseen, ({ forecast }) => forecast.summary),
    ),
    'For one cluster in full, give its name to check, estimate or forecast.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function checkAll({ config, store, json }: Context, window: string): Promise<void> {
  const { survey } = await import('../../watching/survey');
  const shares = new Map([...config.clusters.keys()].map((name) => [name, 0]));
  const describe = () => {
    const pending = [...shares.keys()].filter((name) => shares.get(name)! < 1);
    const count = `${shares.size - pending.length} of ${counted(shares.size, 'cluster')}`;
    return `Read ${count} (${formatPercent(sum([...shares.values()]) / shares.size)}). Reading ${listNames(pending)}`;
  };
  const looks = survey(config, store, windowSecondsOf(window), (name, share) => shares.set(name, share));
  const surveyed = await withProgressLine(describe, () => Promise.all(looks));

  const rows = surveyed.map(({ name, judgment, atMs, forecast }): Row => {
    const { peaks, projection, ...dates } = forecast;
    return { ...checkDocumentOf(name, judgment, atMs), forecast: { ...dates, isDue: isDue(forecast, atMs) } };
  });
  const clusters = worstFirst(rows);
  process.exitCode = rows.some(({ hasFault }) => hasFault) ? 1 : 0;
  return json ? printJson<'check --all'>({ clusters }) : printText(report(clusters));
}
