import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import { type KeyboardEvent, useState } from 'react';
import { clamp } from '../../../../core/base/statistics';
import { formatPercent } from '../../../../core/base/units';
import { HOUR_MARKS, markOf, weekGridOf } from '../../../../core/planning/cycle/grid';
import type { SafeHour } from '../../../../core/planning/cycle/safe-hours-answer';

const CLOCK = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));
const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -24,
  ArrowDown: 24,
  Home: -999,
  End: 999,
};

/** It is one stop for the Tab key. The arrow keys move through the hours, and the chosen one is explained below. */
export function WeekGrid({ hours, live }: { hours: SafeHour[]; live: boolean }) {
  const styles = useStyles2(getStyles, live);
  const rows = weekGridOf(hours);
  const [picked, pick] = useState(0);
  const [first, last] = [hours[0]!.hour, (rows.length - 1) * 24 + hours.at(-1)!.hour];
  const chosen = clamp(picked, first, last);
  const { day, cells } = rows[Math.floor(chosen / 24)]!;
  const hour = cells[chosen % 24];
  const wordOf = (cell?: SafeHour) => (cell ? HOUR_MARKS[markOf(cell)].word : 'The clocks skip this hour');
  const move = (event: KeyboardEvent) => {
    const by = MOVES[event.key];
    if (by && !event.altKey && !event.metaKey) {
      event.preventDefault();
      event.currentTarget.querySelector<HTMLElement>(`[data-place="${clamp(chosen + by, first, last)}"]`)?.focus();
    }
  };
  return (
    <>
      <table role="grid" aria-label="Hours of the coming week" className={styles} onKeyDown={move}>
        <thead>
          <tr>
            <td />
            {CLOCK.map((label) => (
              <th key={label} scope="col">
                <span>{label}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={row.day}>
              <th scope="row">
                {row.day.slice(0, 3)}
                <span>{row.day.slice(3)}</span>
              </th>
              {row.cells.map((cell, column) => {
                const place = index * 24 + column;
                return place < first || place > last ? (
                  <td key={place} />
                ) : (
                  <td
                    key={place}
                    role="gridcell"
                    aria-selected={place === chosen}
                    tabIndex={place === chosen ? 0 : -1}
                    data-place={place}
                    data-mark={cell && markOf(cell)}
                    onFocus={() => pick(place)}
                  >
                    <div aria-hidden>{cell && HOUR_MARKS[markOf(cell)].sign}</div>
                    <i>{wordOf(cell)}</i>
                    {cell?.fullest && <span>{formatPercent(cell.fullest.value)}</span>}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <Text variant="bodySmall" color="secondary">
        {[...new Set(hours.map(markOf))].map((mark) => `${HOUR_MARKS[mark].sign} ${HOUR_MARKS[mark].word}`).join(' · ')}
        . Each figure is how full the fullest broker would be after the loss.
      </Text>
      <div aria-live="polite">
        <b>{`${day}, ${CLOCK[chosen % 24]}:00: ${wordOf(hour)}.`}</b> {hour?.summary}
      </div>
    </>
  );
}

const getStyles = ({ colors, typography }: GrafanaTheme2, live: boolean) => {
  const tint = (tone: 'success' | 'error' | 'info') => colors[live ? tone : 'secondary'].transparent;
  return css({
    width: '100%',
    tableLayout: 'fixed',
    borderCollapse: 'separate',
    borderSpacing: 1,
    fontSize: typography.bodySmall.fontSize,
    textAlign: 'center',
    whiteSpace: 'nowrap',
    lineHeight: 1.15,
    th: { color: colors.text.secondary, fontWeight: 400, textAlign: 'center' },
    // For screen readers, in place of the sign.
    i: { position: 'absolute', width: 1, height: 1, overflow: 'hidden', clipPath: 'inset(50%)' },
    'tr > :first-child': { width: 76, textAlign: 'left' },
    '[data-place]': {
      position: 'relative',
      height: 26,
      padding: '2px 0',
      cursor: 'pointer',
      background: colors.secondary.transparent,
    },
    '[data-mark=yes]': { background: tint('success') },
    '[data-mark=fits]': { background: tint('info') },
    '[data-mark=no]': {
      fontWeight: 700,
      background: `repeating-linear-gradient(135deg, ${tint('error')} 0 3px, transparent 0 5px), ${tint('error')}`,
    },
    '[aria-selected=true]': { outline: `1px solid ${colors.text.primary}` },
    '[data-place]:focus': { outline: `2px solid ${colors.primary.border}` },
    '@container (max-width: 939px)': { 'td span': { display: 'none' } },
    '@container (max-width: 599px)': {
      'tr > :first-child': { width: 28 },
      'tbody th span, thead th:not(:nth-of-type(3n + 1)) span': { display: 'none' },
    },
  });
};
