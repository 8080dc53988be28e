import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';
import { formatPercent } from '../core/units';
import { Shape, type MarkKind } from './marks';
import { usePalette } from './palette';
import { REGION_OPACITY, SOFT_DASHES } from './region';
import type { Stretch } from './stretches';

const MARK_NAMES: Record<MarkKind, string> = {
  live: 'Live traffic',
  'last-known': 'Last known traffic',
  broker: 'Broker',
  planned: 'Planned',
  unplanned: "On today's brokers",
  measured: 'Measured point',
  'at-least': 'At-least point',
  safe: 'Safe trial',
  congested: 'Congested trial',
  inconclusive: 'Inconclusive trial',
  'settled-measured': 'Settled, not yet a limit',
  'settled-at-least': 'Settled as at least, not yet a limit',
};

interface Props {
  kinds: MarkKind[];
  stretches: Stretch[];
  headroomRatio: number;
  hasOneBrokerLine?: boolean;
}

/** Names only what is on the chart. */
export function Legend({ kinds, stretches, headroomRatio, hasOneBrokerLine }: Props) {
  const styles = useStyles2(getStyles);
  const palette = usePalette();
  const line = (stroke: string, strokeWidth: number, strokeDasharray?: string) => (
    <path d="M-8,0H8" {...{ stroke, strokeWidth, strokeDasharray }} />
  );
  const entries: Array<[string, ReactNode]> = [];
  if (stretches.length > 0) {
    const swatch = <rect x={-8} y={-6} width={16} height={12} fill={palette.safe} opacity={REGION_OPACITY * 2} />;
    entries.push(
      ['Safe region', swatch],
      ['Boundary', line(palette.boundary, 2.25)],
      [`${formatPercent(1 - headroomRatio)} headroom line`, line(palette.headroom, 1.5)],
    );
  }
  if (stretches.length > 0 && hasOneBrokerLine) {
    entries.push(['One-broker line', line(palette.text, 0.75)]);
  }
  if (stretches.some(({ soft }) => soft)) {
    entries.push(['Soft: warns, never pages', line(palette.muted, 2, SOFT_DASHES)]);
  }
  for (const kind of Object.keys(MARK_NAMES) as MarkKind[]) {
    if (kinds.includes(kind)) {
      entries.push([MARK_NAMES[kind], <Shape key={kind} kind={kind} />]);
    }
  }
  return (
    <ul aria-label="Legend" className={styles}>
      {entries.map(([name, symbol]) => (
        <li key={name}>
          <svg viewBox="-12 -12 24 24" width={22} height={22} aria-hidden>
            {symbol}
          </svg>
          {name}
        </li>
      ))}
    </ul>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(0, 1.5),
    minHeight: 22,
    margin: 0,
    listStyle: 'none',
    fontSize: theme.typography.bodySmall.fontSize,
    li: { display: 'flex', alignItems: 'center', gap: theme.spacing(0.25) },
  });
