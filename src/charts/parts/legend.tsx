import { useTheme2 } from '@grafana/ui';
import type { CSSProperties, ReactNode } from 'react';

/** The symbol is drawn around the origin, up to 12 pixels each way. */
export type LegendEntry = [name: string, symbol: ReactNode];

export function lineSymbol(stroke: string, strokeWidth: number, strokeDasharray?: string) {
  return <path d="M-8,0H8" {...{ stroke, strokeWidth, strokeDasharray }} />;
}

export function areaSymbol(fill: string, opacity: number) {
  return <rect x={-8} y={-6} width={16} height={12} {...{ fill, opacity }} />;
}

// Inline, because the report has no style sheet of Grafana's.
const LIST: CSSProperties = {
  display: 'flex',
  flexWrap: 'wrap',
  columnGap: 12,
  minHeight: 22,
  maxWidth: 'none',
  margin: 0,
  padding: 0,
};
const ITEM: CSSProperties = { display: 'flex', alignItems: 'center', gap: 2 };

export function Legend({ entries }: { entries: LegendEntry[] }) {
  const { fontSize } = useTheme2().typography.bodySmall;
  return (
    <ul aria-label="Legend" style={{ ...LIST, fontSize }}>
      {entries.map(([name, symbol]) => (
        <li key={name} style={ITEM}>
          <svg viewBox="-12 -12 24 24" width={22} height={22} style={{ flexShrink: 0 }} aria-hidden>
            {symbol}
          </svg>
          {name}
        </li>
      ))}
    </ul>
  );
}
