import { clamp } from '../../core/base/statistics';
import { boundaryAt } from '../../core/capacity/boundary';
import type { Limit } from '../../core/capacity/limit';
import { spokenName } from '../../core/capacity/use-words';
import { Shape } from '../parts/shape';
import { spotOf, type Spot } from './axes';
import { describeSpot } from './marks';
import type { Plane } from './plane';

export interface BrokerTraffic {
  name: string;
  /** Null is unknown, and gets no dot. */
  messagesPerSecond: number | null;
  bytesPerSecond: number | null;
}

interface BrokerDot {
  name: string;
  spot: Spot;
  /** Its share of the boundary. Zero without one. */
  share: number;
}

export const shareOf = ({ bytesPerMessage, messagesPerSecond }: Spot, { points }: Limit) =>
  messagesPerSecond / boundaryAt(points, bytesPerMessage).messagesPerSecond;

export function brokerDotsOf(brokers: BrokerTraffic[], shareAt: (spot: Spot) => number | null): BrokerDot[] {
  return brokers.flatMap(({ name, messagesPerSecond, bytesPerSecond }) => {
    const spot = spotOf({ messagesPerSecond: messagesPerSecond ?? 0, bytesPerSecond: bytesPerSecond ?? 0 });
    return spot ? { name: spokenName(name), spot, share: shareAt(spot) ?? 0 } : [];
  });
}

/** More dots than this are drawn smaller, so that the lines show through their cloud. */
const MOST_IN_FULL = 12;

/** Each gives its name on hover. */
export function BrokerDots({ dots, plane }: { dots: BrokerDot[]; plane: Plane }) {
  const isCloud = dots.length > MOST_IN_FULL;
  return dots.map(({ name, spot }) => {
    const at = plane.place(spot);
    const [x, y] = [clamp(at.x, plane.left, plane.right), clamp(at.y, plane.top, plane.bottom)];
    return (
      <g key={name} data-testid="dot-broker" transform={`translate(${x},${y})${isCloud ? ' scale(0.65)' : ''}`}>
        <title>{`${name}: ${describeSpot(spot, plane.scale)}`}</title>
        <Shape kind="broker" />
      </g>
    );
  });
}
