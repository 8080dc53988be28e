import { limitPerBroker } from '../formula';

/** What each of the demo's brokers may send. */
export const CAP_BYTES_PER_SECOND = 6e6;

/** For a search's default workload. */
export const TRUE_LIMIT = limitPerBroker({
  capBytesPerSecond: CAP_BYTES_PER_SECOND,
  replicationFactor: 3,
  consumerGroups: 1,
});
