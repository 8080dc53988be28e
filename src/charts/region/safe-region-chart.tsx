import { maxBy } from '../../core/base/statistics';
import { formatPercent } from '../../core/base/units';
import type { Limit } from '../../core/capacity/limit';
import { scaledRate, type Scale } from '../../core/capacity/scale';
import type { TrafficSample } from '../../core/cluster/status';
import type { RunWithTrials } from '../../core/testing/run';
import { Canvas } from '../parts/canvas';
import type { LegendEntry } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { Clipped } from '../parts/plot-area';
import { Shape } from '../parts/shape';
import { axesOf, type Spot, spotOf } from './axes';
import { BrokerDots, brokerDotsOf, type BrokerTraffic, shareOf } from './broker-dots';
import { DotLabels, type NamedSpot, placeDotLabels, takenBy } from './dot-labels';
import { asLimit, type DrawnEstimate, EstimateBand, outlineOf } from './estimate-band';
import { Marks, describeSpot, marksOfLimit, marksOfSearch } from './marks';
import { type Plane, planeOf } from './plane';
import { RegionLegend } from './region-legend';
import { RegionPlot } from './region-plot';
import { stretchesOf } from './stretches';
import { TrafficDot } from './traffic-dot';
import { placeOf, Trail, type TrailSample } from './trail';
import { useAxes } from './use-axes';
import { BYTES_PER_BROKER, type Spacing } from './views';

/** Less of the boundary than this is nearly idle, and its message size is not worth wider axes. */
const IDLE_SHARE = 0.05;
/** A broker or a peak stands out once it is this much further toward the limit than the present average. */
const STANDS_OUT_BY = 0.1;
const LONGEST_NAME = 24;

const cut = (name: string) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);

interface Props {
  limit: Limit | null;
  /** Drawn where there is no limit. */
  estimate?: DrawnEstimate | null;
  /** The headroom line's share of the boundary. */
  headroomRatio: number;
  /** A search in progress. */
  search: RunWithTrials | null;
  /** Null is unknown. */
  traffic: TrafficSample | null;
  /** Oldest first. */
  trail: TrailSample[];
  /** False when `traffic` may be out of date. */
  live: boolean;
  /** Each gets a dot, while the figures are live and per broker. */
  brokers?: BrokerTraffic[];
  /** Those that are not down. Whole-cluster figures need it. */
  runningBrokers?: number | null;
  /** The share of the boundary up to which a broker can go, where the runner has found that under the headroom line. */
  oneBrokerRatio?: number | null;
  scope?: 'broker' | 'cluster';
  unit?: Scale['unit'];
  spacing?: Spacing;
  /** It grows to fill a flex column. */
  minHeight?: number | string;
  /** False where the chart is of a search alone, so that traffic is not missed. */
  showsTraffic?: boolean;
  showsLegend?: boolean;
}

/** Without a boundary, idle goes by the busiest of them. */
function withoutIdle(spots: Spot[], outline: Limit | null): Spot[] {
  const bytesOf = (spot: Spot) => scaledRate(spot, BYTES_PER_BROKER);
  const most = spots.reduce((highest, spot) => Math.max(highest, bytesOf(spot)), 0);
  return spots.filter((spot) => (outline ? shareOf(spot, outline) : bytesOf(spot) / most) > IDLE_SHARE);
}

/** A rate against bytes per message. */
export function SafeRegionChart({
  limit,
  estimate = null,
  headroomRatio,
  search,
  traffic,
  trail,
  live,
  brokers = [],
  runningBrokers = null,
  oneBrokerRatio = null,
  scope = 'broker',
  unit = 'messages',
  spacing = 'linear',
  minHeight = 300,
  showsTraffic = true,
  showsLegend = true,
}: Props) {
  const palette = usePalette();
  const scale: Scale = { unit, brokerCount: (scope === 'cluster' && runningBrokers) || null };
  const outline = limit ?? (estimate && outlineOf(estimate));
  const band = limit || !outline ? null : estimate;
  const likely = band?.bytesPerSecond.likely;
  // As the judgment does, this holds traffic against an estimate by its bytes alone.
  const shareAt = (spot: Spot) =>
    limit ? shareOf(spot, limit) : likely ? shareOf(spot, asLimit(spot.bytesPerMessage, likely)) : null;

  const isLive = live && traffic !== null;
  const latest = traffic ?? trail.findLast((sample) => sample !== null);
  const dot = latest ? spotOf(latest) : null;
  const share = dot && shareAt(dot);
  const hasSeveral = Math.max(brokers.length, runningBrokers ?? 0) > 1;
  const brokerDots = isLive && scale.brokerCount === null && brokers.length > 1 ? brokerDotsOf(brokers, shareAt) : [];
  const trailSpots = withoutIdle(
    trail.flatMap((sample) => placeOf(sample) ?? []),
    outline,
  );

  const searched = search ? marksOfSearch(search) : [];
  const searchedSpots = searched.map(({ spot }) => spot);
  const plannedSizes = search?.request.kind === 'search' ? search.request.sizesBytes : [];
  const points = marksOfLimit(limit?.points ?? []);
  const axes = useAxes(
    {
      base: axesOf(outline, searchedSpots, plannedSizes, scale),
      limit: outline,
      dots: [
        ...(dot ? [dot] : []),
        ...withoutIdle(
          brokerDots.map(({ spot }) => spot),
          outline,
        ),
      ],
      dotsAtMs: latest?.atMs ?? 0,
      others: [...searchedSpots, ...trailSpots],
    },
    scale,
    spacing,
  );
  const stretches = limit ? stretchesOf(limit, axes.bytesPerMessage) : [];

  const dotKind = isLive ? 'live' : 'last-known';
  const dotName = !isLive ? 'Last known' : hasSeveral && scale.brokerCount === null ? 'Average' : 'Now';
  const isBelowAxis = dot !== null && scaledRate(dot, scale) < axes.rate[0];
  const figures = dot ? describeSpot(dot, scale) + (isBelowAxis ? ', below the axis' : '') : 'No traffic';
  const reading = isLive ? figures : dot ? `Last known: ${figures}` : 'Traffic unknown';
  const lead: LegendEntry[] = showsTraffic ? [[reading, <Shape key="dot" kind={dotKind} />]] : [];

  const nameAt = (spot: Spot, name: string): NamedSpot => {
    const own = shareAt(spot);
    return { spot, text: own === null ? name : `${name}: ${formatPercent(own)}` };
  };
  const busiest = maxBy(brokerDots, (each) => each.share);
  const peak = maxBy(trailSpots, (spot) => shareAt(spot) ?? 0);
  const standsOut = (other: number | null) => (other ?? 0) > (share ?? 0) + STANDS_OUT_BY;
  const named = [
    dot && nameAt(dot, dotName),
    busiest && (busiest.share > headroomRatio || standsOut(busiest.share)) && nameAt(busiest.spot, cut(busiest.name)),
    peak && standsOut(shareAt(peak)) && shareAt(peak)! > headroomRatio && nameAt(peak, 'Peak'),
  ].flatMap((each) => each || []);

  const draw = (plane: Plane) => {
    const labels = placeDotLabels(named, plane);
    const taken = [
      ...labels,
      ...[dot ?? [], brokerDots.map(({ spot }) => spot)].flat().map((spot) => takenBy(spot, plane)),
    ];
    return (
      <>
        <RegionPlot {...{ stretches, headroomRatio, oneBrokerRatio, plane, taken }} />
        {band && <EstimateBand estimate={band} {...{ plane, taken }} />}
        <Clipped area={plane}>
          <Trail samples={trail} plane={plane} color={isLive ? palette.traffic : palette.muted} />
        </Clipped>
        <Marks marks={points} plane={plane} />
        <BrokerDots dots={brokerDots} plane={plane} />
        {dot && <TrafficDot spot={dot} kind={dotKind} {...{ plane, isBelowAxis }} />}
        {/* Over the dot, because a search's own load puts the dot right on its trials. */}
        <Marks marks={searched} plane={plane} />
        <DotLabels labels={labels} />
      </>
    );
  };
  return (
    <>
      <Canvas label={showsTraffic ? `Safe region. ${reading}.` : 'Safe region'} minHeight={minHeight}>
        {(size) => draw(planeOf(axes, size, scale))}
      </Canvas>
      {showsLegend && (
        <RegionLegend
          kinds={[...searched.map(({ kind }) => kind), ...brokerDots.slice(0, 1).map(() => 'broker' as const)]}
          {...{ stretches, lead }}
          hasEstimate={band !== null}
        />
      )}
    </>
  );
}
