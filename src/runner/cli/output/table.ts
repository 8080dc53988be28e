import Table from 'cli-table3';
import { printable } from './print';

export { formatUtcMinute as formatTime } from '../../../core/base/times';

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
