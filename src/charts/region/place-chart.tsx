import { useId } from 'react';
import type { Limit } from '../../core/limit/limit';
import type { Scale } from '../../core/limit/scale';
import { Legend } from '../parts/old-legend';
import { type Mark, Marks } from '../parts/shape';
import { useSize } from '../parts/sized';
import { axesOf } from './axes';
import { Grid } from './log-grid';
import { marksOfLimit } from './marks';
import { planeOf } from './plane';
import { Region } from './region-plot';
import { stretchesOf } from './stretches';

const SCALE: Scale = { unit: 'bytes', brokerCount: null };

interface Props {
  label: string;
  limit: Limit;
  headroomRatio: number;
  oneBrokerRatio: number | null;
  marks: Mark[];
}

/** The safe region per broker, with marks that are not live traffic. The axes hold them all. */
export function PlaceChart({ label, limit, headroomRatio, oneBrokerRatio, marks }: Props) {
  const clipId = useId();
  const [ref, size] = useSize();
  const spots = marks.map(({ spot }) => spot);
  const plane = planeOf(axesOf(limit, spots, [], SCALE)!, size, SCALE);
  const stretches = stretchesOf(limit, plane.axes.bytesPerMessage);
  const all = [...marksOfLimit(limit.points), ...marks];
  return (
    <>
      <div ref={ref} style={{ position: 'relative', minHeight: 360, flexGrow: 1 }}>
        <svg {...size} style={{ position: 'absolute', overflow: 'visible' }} role="img" aria-label={label}>
          <clipPath id={clipId}>
            <path d={`M${plane.left},${plane.top}H${plane.right}V${plane.bottom}H${plane.left}Z`} />
          </clipPath>
          <Grid plane={plane} />
          <g clipPath={`url(#${clipId})`}>
            <Region {...{ stretches, headroomRatio, oneBrokerRatio, plane }} />
          </g>
          <Marks marks={all} plane={plane} />
        </svg>
      </div>
      <Legend
        kinds={all.map(({ kind }) => kind)}
        {...{ stretches, headroomRatio }}
        hasOneBrokerLine={oneBrokerRatio !== null}
      />
    </>
  );
}
