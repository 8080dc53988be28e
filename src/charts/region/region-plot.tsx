import type { ReactNode } from 'react';
import { usePalette } from '../parts/palette';
import { Clipped } from '../parts/plot-area';
import type { Spot } from './axes';
import { LogGrid } from './log-grid';
import type { Plane } from './plane';
import type { Stretch } from './stretches';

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
  const lower = (spots: Spot[], ratio: number) =>
    spots.map((spot) => ({ ...spot, messagesPerSecond: spot.messagesPerSecond * ratio }));
  return stretches.map(({ spots, soft, untested }, index) => {
    const line = lower(spots, oneBrokerRatio ?? headroomRatio);
    const startX = spots[0] ? x(spots[0].bytesPerMessage) : left;
    const opacity = untested ? REGION_OPACITY / 2 : REGION_OPACITY;
    const stroke = { fill: 'none', strokeDasharray: soft ? SOFT_DASHES : undefined };
    return (
      <g key={index}>
        <path d={`${path(line)}V${bottom}H${startX.toFixed(1)}Z`} fill={palette.safe} opacity={opacity} />
        <path d={`${path([...spots, ...line.toReversed()])}Z`} fill={palette.headroom} opacity={opacity} />
        {oneBrokerRatio !== null && (
          <path data-testid="one-broker-line" d={path(line)} stroke={palette.text} strokeWidth={0.75} {...stroke} />
        )}
        <path
          data-testid="headroom-line"
          d={path(lower(spots, headroomRatio))}
          stroke={palette.headroom}
          strokeWidth={1.5}
          {...stroke}
        />
        <path data-testid="boundary" d={path(spots)} stroke={palette.boundary} strokeWidth={2.25} {...stroke} />
      </g>
    );
  });
}

/** The axes and the safe region, with the boundary above it and the headroom line inside it. `children` are clipped. */
export function RegionPlot({ children, ...region }: Props & { children?: ReactNode }) {
  return (
    <>
      <LogGrid plane={region.plane} />
      <Clipped area={region.plane}>
        <Region {...region} />
        {children}
      </Clipped>
    </>
  );
}
