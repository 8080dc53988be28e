import { clamp } from '../../core/base/statistics';
import { Label, widthOf } from '../parts/label';
import { usePalette } from '../parts/palette';
import type { Spot } from './axes';
import type { Taken } from './line-labels';
import type { Plane } from './plane';

export interface NamedSpot {
  spot: Spot;
  text: string;
}

interface DotLabel extends Taken {
  text: string;
  /** Where its dot is. */
  at: { x: number; y: number };
}

const GAP_PIXELS = 16;
const LINE_PIXELS = 15;

export function takenBy(spot: Spot, { place, bottom }: Plane): Taken {
  const { x, y } = place(spot);
  return { fromX: x - 8, toX: x + 8, y: Math.min(y, bottom) };
}

/** Each goes beside its dot, on the first side and line where it fits and covers no other. The first chooses first. */
export function placeDotLabels(named: NamedSpot[], plane: Plane): DotLabel[] {
  const { left, right, top, bottom, place } = plane;
  const dots = named.map(({ spot }) => place(spot)).map(({ x, y }) => ({ x, y: Math.min(y, bottom) }));
  const labels: DotLabel[] = [];
  named.forEach(({ text }, index) => {
    const [at, width] = [dots[index]!, widthOf(text)];
    const taken = [...labels, ...named.map(({ spot }) => takenBy(spot, plane))];
    const choices = [0, -1, 1, -2, 2].flatMap((lines) =>
      [at.x + GAP_PIXELS, at.x - GAP_PIXELS - width].map((x) => {
        const fromX = clamp(x, left + 2, Math.max(left + 2, right - width));
        return { text, at, fromX, toX: fromX + width, y: clamp(at.y + lines * LINE_PIXELS, top + 4, bottom - 8) };
      }),
    );
    const isFree = ({ fromX, toX, y }: Taken) =>
      taken.every((other) => other.toX < fromX || other.fromX > toX || Math.abs(other.y - y) >= LINE_PIXELS - 1);
    labels.push(choices.find(isFree) ?? choices[0]!);
  });
  return labels;
}

export function DotLabels({ labels }: { labels: DotLabel[] }) {
  const palette = usePalette();
  return labels.map(({ text, at, fromX, toX, y }) => {
    const isBefore = toX < at.x;
    const x = isBefore ? toX : fromX;
    return (
      <g key={text} data-testid="dot-label">
        <line x1={at.x + (isBefore ? -6 : 6)} y1={at.y} x2={x + (isBefore ? 3 : -3)} y2={y} stroke={palette.muted} />
        <Label strong x={x} y={y + 4} textAnchor={isBefore ? 'end' : 'start'}>
          {text}
        </Label>
      </g>
    );
  });
}
