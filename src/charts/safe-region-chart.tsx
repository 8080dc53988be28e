import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { useId } from 'react';
import type { Limit } from '../core/limit/limit';
import type { RunWithTrials } from '../core/run';
import type { TrafficSample } from '../core/watch/status';
import { axesOf, spotOf } from './axes';
import { Dot } from './dot';
import { Grid } from './grid';
import { Legend } from './legend';
import { Marks, type MarkKind } from './marks';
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
  const axes = useAxes(axesOf(limit, searchedSpots, plannedSizes), limit, dot);
  const plane = planeOf(axes, size);
  const stretches = limit ? stretchesOf(limit, axes.bytesPerMessage) : [];
  const marks = [...marksOfLimit(limit?.points ?? []), ...searched];

  const dotKinds: MarkKind[] = dot ? [isLive ? 'live' : 'last-known'] : [];
  const absence = isLive ? 'No traffic' : 'Traffic unknown';
  const notices = [...(limit ? [] : ['No limit yet']), ...(isLive && dot ? [] : [absence])];
  const description = dot && isLive ? `Traffic per broker: ${describeSpot(dot)}` : absence;

  return (
    <>
      <div ref={ref} className={styles.frame}>
        <svg {...size} className={styles.svg} role="img" aria-label={`Safe region. ${description}.`}>
          <clipPath id={clipId}>
            <path d={`M${plane.left},${plane.top}H${plane.right}V${plane.bottom}H${plane.left}Z`} />
          </clipPath>
          <Grid plane={plane} />
          <g clipPath={`url(#${clipId})`}>
            <Region stretches={stretches} headroomRatio={headroomRatio} plane={plane} />
            <Trail samples={trail} plane={plane} color={isLive ? palette.traffic : palette.muted} />
          </g>
          <Marks marks={marks} plane={plane} />
          {dot && <Dot spot={dot} live={isLive} plane={plane} />}
        </svg>
        {notices.length > 0 && <div className={styles.notice}>{notices.join(' · ')}</div>}
      </div>
      <Legend
        kinds={[...dotKinds, ...marks.map(({ kind }) => kind)]}
        stretches={stretches}
        headroomRatio={headroomRatio}
      />
    </>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  frame: css({ position: 'relative', flexGrow: 1, minHeight: 'clamp(300px, min(100vh - 500px, 70vw), 1400px)' }),
  svg: css({ position: 'absolute', overflow: 'visible' }),
  // The top right corner lies beyond any limit, so it is nearly always empty.
  notice: css({
    position: 'absolute',
    top: theme.spacing(2.5),
    right: theme.spacing(3.5),
    padding: theme.spacing(0.5, 1.5),
    background: theme.colors.background.secondary,
    border: `1px solid ${theme.colors.border.weak}`,
    borderRadius: theme.shape.radius.default,
  }),
});
