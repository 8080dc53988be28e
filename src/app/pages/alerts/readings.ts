import type { Look } from '../../../charts/status/looks';
import type { AlertReading, AlertRule } from '../../../core/api/alert-replies';
import { closestReading } from '../../../core/api/closest-reading';
import {
  formatCount,
  formatPercent,
  formatPercentAgainst,
  formatSeconds,
  formatSetSeconds,
} from '../../../core/base/units';

export const isMet = ({ holds, isSilenced }: AlertReading) => holds === true && !isSilenced;

const NOT_MET: Look = { word: 'Not met', icon: 'check', tone: 'success' };
const UNKNOWN: Look = { word: 'Unknown', icon: 'minus', tone: 'neutral' };
const SILENCED: Look = { word: 'Silenced', icon: 'bell-slash', tone: 'neutral' };

export function lookOf({ severity }: AlertRule, reading: AlertReading | undefined): Look {
  if (!reading || reading.holds === null) {
    return UNKNOWN;
  }
  const met: Look = { word: 'Met now', icon: 'bell', tone: severity === 'critical' ? 'error' : 'warning' };
  return reading.holds ? (reading.isSilenced ? SILENCED : met) : NOT_MET;
}

const isLatency = ({ comparison }: AlertRule, seconds: number) => comparison?.is === 'over' && seconds < 10;

export function formatFigure(rule: AlertRule, value: number, threshold: number | null): string {
  if (rule.comparison?.unit === 'ratio') {
    return threshold === null ? formatPercent(value) : formatPercentAgainst(value, threshold);
  }
  if (rule.comparison?.unit !== 'seconds') {
    return value.toLocaleString('en-US');
  }
  // A time that must not fall under a threshold is the time that is left.
  if (rule.comparison.is === 'under') {
    return value <= 0 ? 'Reached' : `In ${formatSeconds(value)}`;
  }
  return isLatency(rule, value) ? `${formatCount(value * 1000)} ms` : formatSeconds(value);
}

function formatBound(rule: AlertRule, threshold: number): string {
  const isSetTime = rule.comparison?.unit === 'seconds' && !isLatency(rule, threshold);
  return isSetTime ? formatSetSeconds(threshold) : formatFigure(rule, threshold, threshold);
}

/** "over 95%". Empty for a rule without a threshold. */
export function describeThreshold(rule: AlertRule, reading: AlertReading | undefined): string {
  const threshold = reading?.threshold ?? null;
  if (!rule.comparison || threshold === null) {
    return '';
  }
  // A loss can be refused for its partitions or controllers, with every survivor under the threshold.
  const isOtherwise = reading?.holds && rule.comparison.is === 'over' && (reading.value ?? threshold) <= threshold;
  return `${rule.comparison.is} ${formatBound(rule, threshold)}${isOtherwise ? ' or met otherwise' : ''}`;
}

/** The one reading that stands for a rule, and what must be said of the others. */
export function summarize(rule: AlertRule): { reading: AlertReading | undefined; others: string } {
  const { readings } = rule;
  const [met, unknown] = [readings.filter(isMet).length, readings.filter(({ holds }) => holds === null).length];
  const others = [
    ...(met > 1 ? [`Met on ${met} clusters`] : []),
    ...(unknown > 0 && unknown < readings.length ? [`No figure for ${unknown} of ${readings.length} clusters`] : []),
  ];
  return { reading: closestReading(rule), others: others.join('. ') };
}
