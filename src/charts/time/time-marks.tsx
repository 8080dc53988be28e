import type { HistoryMark } from '../../core/planning/history/points';
import { usePalette } from '../parts/palette';
import type { PlotArea } from '../parts/plot-area';

/** Each has a letter, so that color is never the only signal. */
export const MARK_KINDS = {
  restart: { letter: 'R', color: 'orange' },
  'load-test': { letter: 'T', color: 'purple' },
  'limit-change': { letter: 'L', color: 'green' },
};

const LETTER_PIXELS = 10;

interface Props {
  marks: readonly HistoryMark[];
  area: PlotArea;
  x(atMs: number): number;
}

/** A line at each mark's start, and a band for as long as it lasted. */
export function TimeMarks({ marks, area: { top, bottom }, x }: Props) {
  const { named } = usePalette();
  const starts = marks.map(({ fromMs }) => x(fromMs));
  return marks.map(({ kind, toMs }, index) => {
    const [from, color] = [starts[index]!, named(MARK_KINDS[kind].color)];
    return (
      <g key={index} data-testid={`mark ${kind}`} fill={color}>
        <rect x={from} y={top} width={x(toMs) - from} height={bottom - top} opacity={0.14} />
        <path d={`M${from},${top}V${bottom}`} stroke={color} strokeDasharray="1 3" />
        {from - (starts[index - 1] ?? -Infinity) >= LETTER_PIXELS && (
          <text x={from} y={top - 4} textAnchor="middle">
            {MARK_KINDS[kind].letter}
          </text>
        )}
      </g>
    );
  });
}
