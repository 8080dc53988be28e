import type { NamedLimit } from '../../core/planning/compare/compare';
import { scaledRate } from '../../core/capacity/scale';
import { Canvas } from '../parts/canvas';
import { lineSymbol, type LegendEntry, Legend } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { axesOf, joinAxes, rangeAround } from './axes';
import { Grid } from './grid';
import { marksOfLimit } from './marks';
import { planeOf, type Plane } from './plane';
import { SOFT_DASHES } from './region-plot';
import { stretchesOf } from './stretches';
import { BYTES_PER_BROKER } from './views';

/** Each limit has a shape as well as a color. */
const STYLES = [
  { hue: 'blue', shape: 'M-5,0a5,5 0 1,0 10,0a5,5 0 1,0 -10,0' },
  { hue: 'orange', shape: 'M-4.5,-4.5h9v9h-9Z' },
  { hue: 'purple', shape: 'M0,-6.5L6.5,0L0,6.5L-6.5,0Z' },
  { hue: 'green', shape: 'M0,-6L6,4.5H-6Z' },
  { hue: 'red', shape: 'M0,6L6,-4.5H-6Z' },
  { hue: 'yellow', shape: 'M-2,-6h4v4h4v4h-4v4h-4v-4h-4v-4h4Z' },
];

/** Several boundaries, per broker, on one pair of axes. */
export function LimitsChart({ limits }: { limits: NamedLimit[] }) {
  const palette = usePalette();
  const { bytesPerMessage } = limits.map(({ limit }) => axesOf(limit, [], [], BYTES_PER_BROKER)).reduce(joinAxes)!;
  // As tight as the lines allow, since a difference of 10% is only a twenty-fifth of a decade.
  const spots = limits.flatMap(({ limit }) => stretchesOf(limit, bytesPerMessage)).flatMap((stretch) => stretch.spots);
  const axes = {
    bytesPerMessage,
    rate: rangeAround(
      spots.map((spot) => scaledRate(spot, BYTES_PER_BROKER)),
      1.05,
      1.05,
    ),
  };
  const drawn = limits.map(({ name, limit }, index) => {
    const { hue, shape } = STYLES[index % STYLES.length]!;
    const color = palette.named(hue);
    const symbol = (isMeasured: boolean) => (
      <path d={shape} fill={isMeasured ? color : palette.background} stroke={color} strokeWidth={1.5} />
    );
    return {
      name,
      color,
      symbol,
      stretches: stretchesOf(limit, axes.bytesPerMessage),
      marks: marksOfLimit(limit.points),
    };
  });

  const entries = drawn.map(({ name, symbol }): LegendEntry => [name, symbol(true)]);
  entries.push(['Not measured firmly', lineSymbol(palette.muted, 2, SOFT_DASHES)]);
  if (drawn.some(({ marks }) => marks.some(({ kind }) => kind === 'at-least'))) {
    entries.push([
      'Hollow: at least',
      <circle key="hollow" r={5} fill="none" stroke={palette.muted} strokeWidth={1.5} />,
    ]);
  }
  const draw = (plane: Plane) => (
    <>
      <Grid plane={plane} />
      {drawn.map(({ color, stretches }, index) => (
        <g key={index} data-testid="compared-boundary" fill="none" stroke={color} strokeWidth={2}>
          {stretches.map(({ spots, soft }, at) => (
            <path key={at} d={plane.path(spots)} strokeDasharray={soft ? SOFT_DASHES : undefined} />
          ))}
        </g>
      ))}
      {drawn.map(({ name, symbol, marks }, index) =>
        marks.map(({ kind, spot, title }, at) => (
          <g key={`${index} ${at}`} transform={`translate(${plane.place(spot).x},${plane.place(spot).y})`}>
            <title>{`${name}. ${title}`}</title>
            {symbol(kind === 'measured')}
          </g>
        )),
      )}
    </>
  );
  return (
    <>
      <Canvas label="The boundaries, overlaid" minHeight={380}>
        {(size) => draw(planeOf(axes, size, BYTES_PER_BROKER))}
      </Canvas>
      <Legend entries={entries} />
    </>
  );
}
