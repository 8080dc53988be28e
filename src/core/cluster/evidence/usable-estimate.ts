import { DAY_MS } from '../../base/units';
import { type Estimate, HARDWARE, hasFigures } from '../../capacity/estimate';
import type { Capacities } from '../../capacity/hardware';
import type { Evidence } from './evidence';

/** A history that ends earlier than this has missed too much of what may have happened since. */
const OLDEST_MS = 2 * DAY_MS;

/** The estimate, if it is of the brokers as they are now. `findLeast` gives what the smallest of them has. */
export function usableEstimate(evidence: Evidence, findLeast: () => Capacities): Estimate | null {
  const { estimate, reading, limit, isLimitLost, limitFailure } = evidence;
  // Whoever had a limit must hear that it is gone, and not get an estimate in its place.
  if (!estimate || !hasFigures(estimate) || (!limit && (isLimitLost || limitFailure !== undefined))) {
    return null;
  }
  const { to, kafkaVersions, hardware } = estimate.evidence;
  const least = findLeast();
  const isUpgraded = reading.kafkaVersion && kafkaVersions.length > 0 && !kafkaVersions.includes(reading.kafkaVersion);
  const hasShrunk = HARDWARE.some((name) => (least[name]?.value ?? Infinity) < (hardware[name] ?? 0));
  return isUpgraded || hasShrunk || reading.atMs - Date.parse(to) > OLDEST_MS ? null : estimate;
}
