import type { Code } from '../base/codes/catalog';

/** What to do about a fault that is no shortage, the most urgent first. Alerts, `check` and the Cluster page give it. */
export const REPAIRS = {
  'partitions-offline':
    'Nothing can be written or read there. Look for a broker that is down or a disk that has failed, and bring it back.',
  'no-controller':
    'Restart nothing that still runs, and bring a majority of the controllers back. If they are all running, have each of them scraped.',
  'under-min-isr':
    'Writes with acks=all fail there. Stop any restart in progress, and bring the missing replicas back.',
  'broker-down':
    'Bring the broker back. If it is gone for good, move its replicas, and take it out of expectedBrokers or the exporters.',
  'replicas-behind':
    'Find the follower that is missing from the sets, and check its disk and network. Restart no other broker.',
  'slow-produce': "Treat the broker as at its limit, and check its disk and its followers' network.",
  'broker-catching-up': 'Let it catch up, and restart no other broker until it has.',
  'log-recovery': 'Let the recovery finish, and restart nothing meanwhile.',
  'under-replicated': 'Check the disk and the network of the broker that is behind. Restart no other broker.',
} satisfies Partial<Record<Code, string>>;
