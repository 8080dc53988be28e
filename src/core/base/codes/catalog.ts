import { API_CODES, KAFKA_CODES, LAB_CODES, STORE_CODES, USAGE_CODES } from './general';
import { CONGESTION_CODES, INCONCLUSIVE_CODES, RUN_CODES, WORKER_CODES } from './testing';
import { ADVICE_CODES, BROKER_LOSS_CODES, METRICS_CODES, PLANNING_CODES, STATE_CODES } from './watching';

/**
 * Every code that a problem or a failure can carry, with its meaning. Programs match on codes, so a released one keeps
 * its spelling. Code for the browser imports only the type, which keeps the meanings out of the plugin.
 */
export const CODES = {
  ...USAGE_CODES,
  ...API_CODES,
  ...KAFKA_CODES,
  ...STORE_CODES,
  ...LAB_CODES,
  ...METRICS_CODES,
  ...STATE_CODES,
  ...BROKER_LOSS_CODES,
  ...PLANNING_CODES,
  ...ADVICE_CODES,
  ...CONGESTION_CODES,
  ...INCONCLUSIVE_CODES,
  ...RUN_CODES,
  ...WORKER_CODES,
};

export type Code = keyof typeof CODES;

/** For text from another process, which may be of another version. */
export function isCode(text: string): text is Code {
  return Object.hasOwn(CODES, text);
}
