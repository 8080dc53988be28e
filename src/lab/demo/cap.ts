import { defaultLimitPerBroker } from '../formula';
import { DEFAULT_BROKERS } from '../options';

/** What each of the demo's brokers may send. */
export const CAP_BYTES_PER_SECOND = 6e6;

export const TRUE_LIMIT = defaultLimitPerBroker(CAP_BYTES_PER_SECOND, DEFAULT_BROKERS);
