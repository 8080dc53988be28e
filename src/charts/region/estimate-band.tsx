import type { Estimate } from '../../core/capacity/estimate';
import type { Limit } from '../../core/capacity/limit';
import { usePalette } from '../parts/palette';
import { Clipped } from '../parts/plot-area';
import { LineLabels, type Taken } from './line-labels';
import type { Plane } from './plane';
import { REGION_OPACITY, SOFT_DASHES } from './region-plot';
import { scaledBy, stretchesOf } from './stretches';

export type DrawnEstimate = Pick<Estimate, 'messageBytes' | 'bytesPerSecond'>;

/** An upper end that is further than this over the rest would squash the chart, and is left off its top. */
const WIDEST_IN_VIEW = 3;
/** With no upper end in view, the band shows this far over its highest line. */
const OPEN_END = 1.4;

/** A rate holds at one message size. Like a limit of one point, it caps messages below that size and bytes above it. */
export function asLimit(messageBytes: number, bytesPerSecond: number): Limit {
  const point = { messageBytes, bytesPerSecond, messagesPerSecond: bytesPerSecond / messageBytes };
  return { formatVersion: 1, brokerCount: 1, points: [{ ...point, bound: 'measured' }] };
}

/** What the axes must hold of it. Null if there is nothing to draw. */
export function outlineOf({ messageBytes, bytesPerSecond: { proven, likely, atMost } }: DrawnEstimate): Limit | null {
  const middle = likely ?? proven ?? atMost;
  if (!messageBytes || !middle) {
    return null;
  }
  return asLimit(messageBytes, atMost && atMost <= WIDEST_IN_VIEW * middle ? atMost : OPEN_END * middle);
}

interface Props {
  estimate: DrawnEstimate;
  taken: Taken[];
  plane: Plane;
}

/** Safe up to what is proven. The limit lies somewhere in the band over that, which is open where nothing bounds it. */
export function EstimateBand({ estimate: { messageBytes, bytesPerSecond }, taken, plane }: Props) {
  const palette = usePalette();
  const { proven, likely, atMost } = bytesPerSecond;
  const { path, left, right, top, bottom } = plane;
  const spots = stretchesOf(asLimit(messageBytes!, 1), plane.axes.bytesPerMessage).flatMap((each) => each.spots);
  const lines = [
    { id: 'at-most', name: 'At most', ratio: atMost, stroke: palette.boundary },
    { id: 'likely', name: 'Likely limit', ratio: likely, stroke: palette.text },
    { id: 'proven', name: 'Proven safe', ratio: proven, stroke: palette.safe },
  ].flatMap((line) => (line.ratio ? { ...line, ratio: line.ratio } : []));
  const along = (ratio: number | null, y: number) =>
    ratio ? path(scaledBy(spots, ratio)) : `M${left},${y}L${right},${y}`;
  const back = proven ? path(scaledBy(spots, proven).reverse()).slice(1) : `${right},${bottom}L${left},${bottom}`;
  return (
    <>
      <Clipped area={plane}>
        <path d={`${along(proven, bottom)}V${bottom}H${left}Z`} fill={palette.safe} opacity={REGION_OPACITY} />
        <path
          data-testid="estimate-band"
          d={`${along(atMost, top)}L${back}Z`}
          fill={palette.headroom}
          opacity={REGION_OPACITY}
        />
        {lines.map(({ id, ratio, stroke }) => (
          <path
            key={id}
            data-testid={`estimate-${id}`}
            d={path(scaledBy(spots, ratio))}
            {...{ stroke, strokeWidth: 1.5, fill: 'none' }}
            strokeDasharray={id === 'proven' ? undefined : SOFT_DASHES}
          />
        ))}
      </Clipped>
      <LineLabels {...{ spots, lines, taken, plane }} />
    </>
  );
}
