import type { Limit } from '../../core/capacity/limit';
import type { Scale } from '../../core/capacity/scale';
import { Canvas } from '../parts/canvas';
import { type Axes, axesOf } from './axes';
import { takenBy } from './dot-labels';
import { linearTop } from './linear-top';
import { type Mark, marksOfLimit, Marks } from './marks';
import { type Plane, planeOf } from './plane';
import { RegionLegend } from './region-legend';
import { RegionPlot } from './region-plot';
import { stretchesOf } from './stretches';
import { BYTES_PER_BROKER, type Spacing } from './views';

interface Props {
  label: string;
  limit: Limit;
  headroomRatio: number;
  oneBrokerRatio: number | null;
  marks: Mark[];
}

/** Axes that hold the limit and every mark, of which there must be one, and the boundary across them. */
export function framePlaces(limit: Limit | null, marks: Mark[], scale: Scale, spacing: Spacing) {
  const spots = marks.map(({ spot }) => spot);
  const wide = axesOf(limit, spots, [], scale)!;
  const axes: Axes =
    spacing === 'log' ? wide : { ...wide, rate: [0, linearTop(spots, limit, wide.bytesPerMessage, scale)] };
  return { axes, stretches: limit ? stretchesOf(limit, axes.bytesPerMessage) : [] };
}

/** The safe region per broker, with marks that are not live traffic. */
export function PlaceChart({ label, limit, headroomRatio, oneBrokerRatio, marks }: Props) {
  const all = [...marksOfLimit(limit.points), ...marks];
  const { axes, stretches } = framePlaces(limit, all, BYTES_PER_BROKER, 'linear');
  const spots = marks.map(({ spot }) => spot);
  const draw = (plane: Plane) => (
    <>
      <RegionPlot
        {...{ stretches, headroomRatio, oneBrokerRatio, plane }}
        taken={spots.map((spot) => takenBy(spot, plane))}
      />
      <Marks marks={all} plane={plane} />
    </>
  );
  return (
    <>
      <Canvas label={label} minHeight={360}>
        {(size) => draw(planeOf(axes, size, BYTES_PER_BROKER))}
      </Canvas>
      <RegionLegend kinds={all.map(({ kind }) => kind)} stretches={stretches} />
    </>
  );
}
