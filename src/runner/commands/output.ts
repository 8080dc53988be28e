import Table from 'cli-table3';
import { countedBytesOf } from '../../core/limit/boundary';
import type { Ceiling, Limit, Point } from '../../core/limit/limit';
import { awaitsAcceptance } from '../../core/limit/utilization';
import type { Trial } from '../../core/trial/trial';
import { formatBytes, formatBytesPerSecond, formatCount, formatPercent } from '../../core/units';
import type { Documents } from './documents';

const UNKNOWN = 'unknown';

let printedJson = false;

export function printJson<Command extends keyof Documents = never>(document: NoInfer<Documents[Command]>): void {
  printedJson = true;
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

/** Standard output holds one document, so a failure after a result must not add a second. */
export function hasPrintedJson(): boolean {
  return printedJson;
}

/** Spells out the characters that would move the cursor, recolor the terminal or reverse the text. Line ends stay. */
export function printable(text: string): string {
  return text.replace(
    /(?!\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function printText(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** "2026-01-31 12:00 UTC". */
export function formatTime(iso: string): string {
  return `${new Date(iso).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** Aligned columns without color or borders, one line a row, so that it reads the same in a log and through grep. */
export function renderTable(head: string[], rows: ReadonlyArray<ReadonlyArray<string | number>>): string {
  const edges = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-left`, `${edge}-mid`, `${edge}-right`]);
  const borders = [...edges, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
  const table = new Table({
    head,
    chars: { ...Object.fromEntries(borders.map((border) => [border, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(...rows.map((row) => row.map((cell) => printable(String(cell).replaceAll('\n', ' ')))));
  return table.toString().replace(/ +$/gm, '');
}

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

/** Rates are per broker. */
export function trialTable(trials: readonly Trial[]): string {
  return renderTable(
    ['#', 'Target', 'Purpose', 'Message', 'Producers', 'Offered/broker', 'Delivered', 'Idle', 'p99', 'Verdict'],
    trials.map(({ evidence, delivered, ...trial }, index) => [
      index + 1,
      trial.target,
      trial.purpose,
      formatBytes(trial.messageBytes),
      trial.producers,
      formatBytesPerSecond(evidence.offered.bytesPerSecond),
      delivered === null ? UNKNOWN : formatBytesPerSecond(delivered.bytesPerSecond),
      evidence.lowestHandlerIdleRatio === null ? UNKNOWN : formatPercent(evidence.lowestHandlerIdleRatio),
      evidence.latencyP99Ms === null ? UNKNOWN : `${formatCount(evidence.latencyP99Ms)} ms`,
      trial.causes.length > 0 ? `${trial.verdict}: ${trial.causes.join(', ')}` : trial.verdict,
    ]),
  );
}
