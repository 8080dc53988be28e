import type { HistoryChart, HistoryPoint } from './points';

const hasTraffic = ({ messagesPerSecond, bytesPerSecond, brokerCount }: HistoryPoint) =>
  messagesPerSecond !== null && bytesPerSecond !== null && brokerCount !== null;

function fillPoint(point: HistoryPoint, other: HistoryPoint): HistoryPoint {
  // From one source, since the three belong to one moment.
  const { messagesPerSecond, bytesPerSecond, brokerCount } = hasTraffic(point) || !hasTraffic(other) ? point : other;
  return {
    atMs: point.atMs,
    messagesPerSecond,
    bytesPerSecond,
    brokerCount,
    utilization: point.utilization ?? other.utilization,
    handlerIdleRatio: point.handlerIdleRatio ?? other.handlerIdleRatio,
    isrShrunkShare: point.isrShrunkShare ?? other.isrShrunkShare,
    resources: { ...other.resources, ...point.resources },
  };
}

/** What a partial answer of Prometheus lacks is taken from the runner's own history, as far as that reaches. */
export function mendHistory(partial: HistoryChart, own: HistoryChart): HistoryChart {
  const firstMs = own.points[0]?.atMs ?? 0;
  const points = partial.points.map((point) => {
    const other = own.points[Math.floor((point.atMs + partial.stepMs / 2 - firstMs) / own.stepMs)];
    return other ? fillPoint(point, other) : point;
  });
  const isPartial = points.some((point) => !hasTraffic(point));
  const rest = isPartial
    ? "A gap may be no outage: it is filled only where the runner's own history reaches."
    : "What it lacks is filled from the runner's own history.";
  return { ...partial, points, isPartial, note: `Prometheus warns that its answer is incomplete. ${rest}` };
}
