import { countedBytesOf } from '../../../core/limit/boundary';
import type { Ceiling, Limit, Point } from '../../../core/limit/limit';
import { awaitsAcceptance } from '../../../core/limit/utilization';
import { formatBytes, formatBytesPerSecond, formatCount } from '../../../core/units';
import { printable } from './print';
import { formatTime, renderTable } from './table';

function limitedBy({ causes = [], limitingBroker, inconsistent }: Point | Ceiling): string {
  const parts = [causes.join(', '), limitingBroker && `on ${limitingBroker}`, inconsistent && '(inconsistent)'];
  return parts.filter(Boolean).join(' ');
}

export function pointTable(points: readonly Point[]): string {
  return renderTable(
    ['Message', 'Counted as', 'Messages/s', 'Bytes/s', 'Bound', 'Limited by'],
    points
      .toSorted((a, b) => a.messageBytes - b.messageBytes)
      .map((point) => [
        formatBytes(point.messageBytes),
        formatBytes(countedBytesOf(point)),
        formatCount(point.messagesPerSecond),
        formatBytesPerSecond(point.bytesPerSecond),
        point.bound,
        limitedBy(point),
      ]),
  );
}

function ceilingRow(name: string, ceiling: Ceiling | undefined, format: (perSecond: number) => string): string[] {
  return ceiling ? [name, format(ceiling.perSecond), ceiling.bound, limitedBy(ceiling)] : [name, 'unchecked', '', ''];
}

function remarksOn(limit: Limit): string[] {
  const { bytesOut, batches } = limit.ceilings ?? {};
  return [
    ...limit.points.map(({ messageBytes, note }) => note && `At ${formatBytes(messageBytes)}: ${note}`),
    bytesOut?.note && `Bytes out: ${bytesOut.note}`,
    batches?.note && `Batches: ${batches.note}`,
    awaitsAcceptance(limit) && 'Provisional: it warns but never pages until it is accepted ("limits accept").',
    limit.provisional && limit.acceptedAt && `Provisional, accepted ${formatTime(limit.acceptedAt)}.`,
    ...(limit.notes ?? []).map((note) => `Note: ${note}`),
  ].filter((remark): remark is string => Boolean(remark));
}

export function limitTable(limit: Limit): string {
  const ceilings = renderTable(
    ['Ceiling', 'Rate', 'Bound', 'Limited by'],
    [
      ceilingRow('Bytes out', limit.ceilings?.bytesOut, formatBytesPerSecond),
      ceilingRow('Batches', limit.ceilings?.batches, (perSecond) => `${formatCount(perSecond)}/s`),
    ],
  );
  const title = `Limit per broker, from a cluster of ${limit.brokerCount}:`;
  const remarks = printable(remarksOn(limit).join('\n'));
  return [title, pointTable(limit.points), ceilings, remarks].filter(Boolean).join('\n\n');
}
