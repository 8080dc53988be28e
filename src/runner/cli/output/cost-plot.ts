import { formatBytesPerSecond } from '../../../core/base/units';
import type { EstimateCost } from '../../../core/capacity/estimate';
import { nameInEstimate } from '../../../core/capacity/estimate-words';

const COLUMNS = 64;
/** One for each tenth of the ratio, up to 120%. */
const ROWS = 13;
const LABEL_WIDTH = 4;

/** A resource's ratio against a broker's traffic, in plain characters. */
export function plotCost({ resource, points, curve }: EstimateCost): string {
  const widest = curve.at(-1)?.bytesPerSecond ?? 1.15 * (points.at(-1)?.bytesPerSecond ?? 0);
  const rowOf = (ratio: number) => Math.round(10 * ratio);
  const rows = Array.from({ length: ROWS }, (_, row) => new Array<string>(COLUMNS).fill(row === rowOf(1) ? '-' : ' '));
  const draw = (rate: number, row: number, character: string) => {
    const column = Math.max(0, Math.round((rate / widest) * COLUMNS) - 1);
    if (rows[row] && column < COLUMNS) {
      rows[row][column] = character;
    }
  };
  for (const { bytesPerSecond, low, ratio, high } of curve) {
    for (let row = rowOf(low); row <= Math.min(rowOf(high), ROWS); row++) {
      draw(bytesPerSecond, row, row === rowOf(ratio) ? '*' : ':');
    }
  }
  points.forEach(({ bytesPerSecond, ratio }) => draw(bytesPerSecond, rowOf(ratio), 'o'));
  const labelOf = (row: number) => (row % 5 === 0 ? `${10 * row}%` : '').padStart(LABEL_WIDTH);
  const [middle, end] = [widest / 2, widest].map((rate) => formatBytesPerSecond(rate).padStart(COLUMNS / 2));
  return [
    `Use of ${nameInEstimate(resource)} against a broker's bytes in (o past${curve.length > 0 ? ', * extended, : plausible' : ''}):`,
    ...rows.map((cells, row) => `${labelOf(row)} |${cells.join('')}`.trimEnd()).reverse(),
    `${' '.repeat(LABEL_WIDTH)} +${'-'.repeat(COLUMNS)}`,
    `${' '.repeat(LABEL_WIDTH)} 0${middle}${end}`,
  ].join('\n');
}
