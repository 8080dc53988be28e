import { Text } from '@grafana/ui';
import type { Ceiling, Limit, Point } from '../../../core/limit/limit';
import { awaitsAcceptance } from '../../../core/limit/utilization';
import { formatBytes, formatBytesPerSecond, formatCount } from '../../../core/units';
import { inPageWords } from '../orders/labels';

const atLeast = ({ bound }: Point | Ceiling) => (bound === 'at-least' ? 'at least ' : '');

export function factOfPoint(point: Point): [string, string] {
  const rates = `${formatCount(point.messagesPerSecond)} msg/s, ${formatBytesPerSecond(point.bytesPerSecond)}`;
  return [`At ${formatBytes(point.messageBytes)}`, atLeast(point) + rates];
}

function describeCeiling(ceiling: Ceiling | undefined, format: (perSecond: number) => string): string {
  return ceiling ? atLeast(ceiling) + format(ceiling.perSecond) : 'unchecked';
}

/** Per broker. */
export function factsOfLimit({ points, ceilings }: Limit): Array<[string, string]> {
  return [
    ...points.map(factOfPoint),
    ['Bytes out', describeCeiling(ceilings?.bytesOut, formatBytesPerSecond)],
    ['Batches', describeCeiling(ceilings?.batches, (perSecond) => `${formatCount(perSecond)}/s`)],
  ];
}

function notesOf(limit: Limit): string[] {
  const { notes = [], points, ceilings = {} } = limit;
  const parts: Array<[string, Point | Ceiling | undefined]> = [
    ...points.map((point): [string, Point] => [`At ${formatBytes(point.messageBytes)}`, point]),
    ['Bytes out', ceilings.bytesOut],
    ['Batches', ceilings.batches],
  ];
  return [
    ...(awaitsAcceptance(limit)
      ? ['Measured with short trials, so it can warn but not page until an Admin accepts it.']
      : []),
    ...parts.flatMap(([name, part]) => [
      ...(part?.note ? [`${name}: ${part.note}`] : []),
      ...(part?.inconsistent ? [`${name}: a lower rate failed where a higher one passed.`] : []),
    ]),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

export function LimitNotes({ limit }: { limit: Limit }) {
  const notes = notesOf(limit).map((note, index) => (
    <Text key={index} element="p" color="secondary" variant="bodySmall">
      {inPageWords(note)}
    </Text>
  ));
  return notes.length > 0 && <div>{notes}</div>;
}
