/** Every time that a set of rules can be given, in whole seconds. */
export interface Timing {
  /** How long a condition must last before it pages. A 30 s spike shows in utilization for up to 150 s. */
  critical: number;
  warning: number;
  /** How long one broker may be down or catching up. */
  degraded: number;
  /** How long metrics or the runner may be missing before that pages. */
  missing: number;
  /** How long an alert goes on after its condition has ended. */
  keepFiring: number;
  /** How often the rules are evaluated. */
  interval: number;
}

export type Hold = 'critical' | 'warning' | 'degraded' | 'missing';

export const DEFAULT_TIMING: Timing = {
  critical: 180,
  warning: 300,
  degraded: 900,
  missing: 1800,
  keepFiring: 300,
  interval: 30,
};

/** A figure counts for this long after it vanished, so that an overloaded broker's missed scrape restarts no hold. */
export const BRIDGE_SECONDS = 120;
/** Metrics that go missing within this time of a page are a page themselves. */
export const AFTER_PAGE_SECONDS = 900;
/** For this long, a cluster is remembered after its runner has gone. */
export const MEMORY_SECONDS = 86_400;

/** As Prometheus and Grafana write it: "90s", "5m", "24h". */
export function duration(seconds: number): string {
  if (seconds === 0 || seconds % 60 !== 0) {
    return `${seconds}s`;
  }
  return seconds % 3600 === 0 ? `${seconds / 3600}h` : `${seconds / 60}m`;
}

/** The resolution at which a rule looks back. */
export function stepSeconds({ critical }: Timing): number {
  return Math.max(1, Math.min(30, Math.floor(critical / 6)));
}
