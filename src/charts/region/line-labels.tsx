import { minBy, sum } from '../../core/base/statistics';
import { Label, widthOf } from '../parts/label';
import type { Spot } from './axes';
import type { Plane } from './plane';

/** A line that is a multiple of the boundary. */
export interface NamedLine {
  name: string;
  ratio: number;
  /** The name is of the area under the line. */
  isOfArea?: boolean;
}

/** What a dot and its own label take of the chart, in pixels. */
export interface Taken {
  fromX: number;
  toX: number;
  y: number;
}

interface Props {
  /** The boundary, from left to right. */
  spots: Spot[];
  /** The highest first. */
  lines: NamedLine[];
  taken?: Taken[];
  plane: Plane;
}

const PLACES = 16;
const LINE_PIXELS = 14;
const EDGE_PIXELS = 6;

/** Each name lies along its line. They stand together, where the lines are in view, flat, far apart and free of dots. */
export function LineLabels({ spots, lines, taken = [], plane }: Props) {
  const { left, right, top, bottom, place } = plane;
  const xs = spots.map((spot) => place(spot).x);
  const yAt = (x: number, ratio: number) => {
    const to = Math.max(1, xs.findLastIndex((each) => each < x) + 1);
    const [a, b] = [spots[to - 1]!, spots[to] ?? spots[to - 1]!].map((spot) =>
      place({ ...spot, messagesPerSecond: spot.messagesPerSecond * ratio }),
    );
    return a!.y + ((b!.y - a!.y) * (x - a!.x)) / (b!.x - a!.x || 1);
  };

  /** `along` is 0 at the left edge, and 1 at the right. */
  const layOut = (along: number) => {
    let earlier = { ratio: Infinity, offset: 0 };
    return lines.map(({ name, ratio, isOfArea }) => {
      const half = widthOf(name) / 2;
      const x = left + half + EDGE_PIXELS + along * (right - left - 2 * (half + EDGE_PIXELS));
      const [before, lineY, after] = [yAt(x - half, ratio), yAt(x, ratio), yAt(x + half, ratio)];
      const angle = Math.atan2(after - before, 2 * half);
      const step = LINE_PIXELS / Math.cos(angle);
      // The line above, or its label where that lies under it.
      const ceiling = earlier.ratio === Infinity ? -Infinity : yAt(x, earlier.ratio) + Math.max(0, earlier.offset);
      const [fitsOver, fitsUnder] = [lineY - ceiling > step + 2, lineY + step < bottom - 2];
      const isOver = fitsOver && !(isOfArea && fitsUnder);
      const y = isOver ? lineY - 0.4 * step : Math.max(lineY, ceiling) + step;
      earlier = { ratio, offset: y - lineY };
      const overlaps = taken.map(({ fromX, toX, y: dotY }) => {
        const [from, to] = [Math.max(fromX, x - half), Math.min(toX, x + half)];
        const middleY = y - 4 + Math.tan(angle) * ((from + to) / 2 - x);
        return Math.abs(middleY - dotY) < LINE_PIXELS + 2 ? Math.max(0, to - from) : 0;
      });
      const isShown = y > top + 6 && y < bottom - 2;
      const faults = [
        sum(overlaps) / 6,
        Math.abs(angle),
        Math.abs(lineY - (before + after) / 2) / 4,
        isOver || isOfArea ? 0 : 1,
        Math.max(0, ceiling - lineY) / 4,
        (lineY - top) / (bottom - top),
      ];
      return { name, x, y, angle, isShown, cost: isShown ? sum(faults) : 12 };
    });
  };
  const layouts = Array.from({ length: PLACES + 1 }, (_, at) => layOut(1 - at / PLACES));
  return minBy(layouts, (labels) => sum(labels.map(({ cost }) => cost)))!.map(
    ({ name, x, y, angle, isShown }) =>
      isShown && (
        <Label
          key={name}
          data-testid="line-label"
          textAnchor="middle"
          transform={`translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${((angle * 180) / Math.PI).toFixed(1)})`}
        >
          {name}
        </Label>
      ),
  );
}
