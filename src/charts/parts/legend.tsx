import type { KeyEntry } from '../region/region-legend';

/** A legend without its styles, which the app takes from Grafana's theme and the report from its own sheet. */
export function KeyList({ entries, className }: { entries: KeyEntry[]; className: string }) {
  return (
    <ul className={className} aria-label="Legend">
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
