import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { useId } from 'react';
import type { Limit } from '../core/limit/limit';
import type { RunWithTrials } from '../core/run';
import type { TrafficSample } from '../core/watch/status';
import { axesOf, spotOf } from './axes';
import { Dot, isBelowAxis } from './dot';
import { Grid } from './grid';
import { Legend } from './legend';
import { Marks } from './marks';
import { describeSpot, marksOfLimit, marksOfSearch } from './marks-of';
import { usePalette } from './palette';
import { planeOf } from './plane';
import { Region } from './region';
import { stretchesOf } from './stretches';
import { Trail } from './trail';
import { useAxes } from './use-axes';
import { useSize } from './use-size';

interface Props {
  limit: Limit | null;
  /** The headroom line's share of the boundary. */
  headroomRatio: number;
  /** A search in progress. */
  search: RunWithTrials | null;
  /** Null is unknown. */
  traffic: TrafficSample | null;
  /** Oldest first. */
  trail: TrafficSample[];
  /** False when `traffic` may be out of date. */
  live: boolean;
}

/** Messages/s per broker against bytes per message, on log axes. */
export function SafeRegionChart({ limit, headroomRatio, search, traffic, trail, live }: Props) {
  const styles = useStyles2(getStyles);
  const palette = usePalette();
  const clipId = useId();
  const [ref, size] = useSize();

  const isLive = live && traffic !== null;
  const latest = traffic ?? trail.at(-1);
  const dot = latest ? spotOf(latest) : null;
  const searched = search ? marksOfSearch(search) : [];
  const searchedSpots = searched.map(({ spot }) => spot);
  const plannedSizes = search?.request.kind === 'search' ? search.request.sizesBytes : [];
  const axes = useAxes(axesOf(limit, searchedSpots, plannedSizes), limit, dot, latest?.atMs ?? 0);
  const plane = planeOf(axes, size);
  const stretches = limit ? stretchesOf(limit, axes.bytesPerMessage) : [];
  const points = marksOfLimit(limit?.points ?? []);

  const dotKind = isLive ? 'live' : 'last-known';
  const figures = dot ? describeSpot(dot) + (isBelowAxis(dot, plane) ? ', below the axis' : '') : 'No traffic';
  const reading = isLive ? figures : dot ? `Last known: ${figures}` : 'Traffic unknown';

  return (
    <>
      <div ref={ref} className={styles.frame}>
        <div className={styles.reading}>
          <div>{reading}</div>
          {!limit && <div>No limit yet</div>}
        </div>
        <svg {...size} className={styles.svg} role="img" aria-label={`Safe region. ${reading}.`}>
          <clipPath id={clipId}>
            <path d={`M${plane.left},${plane.top}H${plane.right}V${plane.bottom}H${plane.left}Z`} />
          </clipPath>
          <Grid plane={plane} />
          <g clipPath={`url(#${clipId})`}>
            <Region stretches={stretches} headroomRatio={headroomRatio} plane={plane} />
            <Trail samples={trail} plane={plane} color={isLive ? palette.traffic : palette.muted} />
          </g>
          <Marks marks={points} plane={plane} />
          {dot && <Dot spot={dot} kind={dotKind} plane={plane} />}
          {/* Over the dot, because a search's own load puts the dot right on its trials. */}
          <Marks marks={searched} plane={plane} />
        </svg>
      </div>
      <Legend
        kinds={[...points, ...searched].map(({ kind }) => kind).concat(dot ? dotKind : [])}
        stretches={stretches}
        headroomRatio={headroomRatio}
      />
    </>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  frame: css({ position: 'relative', flexGrow: 1, minHeight: 'clamp(300px, min(100vh - 500px, 70vw), 1400px)' }),
  svg: css({ position: 'absolute', overflow: 'visible' }),
  // The top right corner lies beyond any limit, so it is nearly always empty. If not, the chart is drawn over it.
  reading: css({
    position: 'absolute',
    top: theme.spacing(2),
    right: theme.spacing(3.5),
    maxWidth: '55%',
    textAlign: 'right',
    fontWeight: theme.typography.fontWeightMedium,
    'div + div': { color: theme.colors.text.secondary, fontWeight: theme.typography.fontWeightRegular },
  }),
});
