import { formatPercent } from '../../core/base/units';
import { usePalette } from '../parts/palette';
import { Clipped } from '../parts/plot-area';
import type { Spot } from './axes';
import { Grid } from './grid';
import { LineLabels, type NamedLine, type Taken } from './line-labels';
import type { Plane } from './plane';
import { scaledBy, type Stretch } from './stretches';

export const SOFT_DASHES = '6 4';
export const REGION_OPACITY = 0.16;

interface Props {
  stretches: Stretch[];
  headroomRatio: number;
  /** Null where the headroom line is the stricter one. */
  oneBrokerRatio: number | null;
  plane: Plane;
}

function Region({ stretches, headroomRatio, oneBrokerRatio, plane: { path, left, x, bottom } }: Props) {
  const palette = usePalette();
  const between = (upper: Spot[], lower: Spot[]) => `${path([...upper, ...lower.toReversed()])}Z`;
  return stretches.map(({ spots, soft, untested }, index) => {
    const line = scaledBy(spots, oneBrokerRatio ?? headroomRatio);
    const headroom = scaledBy(spots, headroomRatio);
    const startX = spots[0] ? x(spots[0].bytesPerMessage) : left;
    const opacity = untested ? REGION_OPACITY / 2 : REGION_OPACITY;
    const stroke = { fill: 'none', strokeDasharray: soft ? SOFT_DASHES : undefined };
    return (
      <g key={index}>
        <path d={`${path(line)}V${bottom}H${startX.toFixed(1)}Z`} fill={palette.safe} opacity={opacity} />
        <path d={between(spots, line)} fill={palette.headroom} opacity={opacity / 2} />
        <path d={between(spots, headroom)} fill={palette.headroom} opacity={opacity} />
        {oneBrokerRatio !== null && (
          <path data-testid="one-broker-line" d={path(line)} stroke={palette.text} strokeWidth={0.75} {...stroke} />
        )}
        <path data-testid="headroom-line" d={path(headroom)} stroke={palette.headroom} strokeWidth={1.5} {...stroke} />
        <path data-testid="boundary" d={path(spots)} stroke={palette.boundary} strokeWidth={2.25} {...stroke} />
      </g>
    );
  });
}

function linesOf({ headroomRatio, oneBrokerRatio }: Props): NamedLine[] {
  return [
    { name: 'Limit', ratio: 1 },
    { name: `Headroom line, ${formatPercent(headroomRatio)}`, ratio: headroomRatio },
    ...(oneBrokerRatio === null ? [] : [{ name: 'Room to lose a broker', ratio: oneBrokerRatio, isOfArea: true }]),
  ];
}

/** The axes and the safe region, with its lines named. The names keep clear of what is `taken`. */
export function RegionPlot({ taken, ...region }: Props & { taken?: Taken[] }) {
  const { stretches, plane } = region;
  return (
    <>
      <Grid plane={plane} />
      <Clipped area={plane}>
        <Region {...region} />
      </Clipped>
      {stretches.length > 0 && (
        <LineLabels spots={stretches.flatMap(({ spots }) => spots)} lines={linesOf(region)} {...{ taken, plane }} />
      )}
    </>
  );
}
