import type { Share } from '../../core/pacing';
import type { BatchPool } from './batches/pool';
import type { LoadSpec } from './contract';
import type { BrokerLayout } from './layout';
import type { Tally } from './tally';
import type { Dialer } from '../kafka/wire/dialer';

/** One worker's part in a load. It travels as JSON. */
export interface Assignment {
  spec: LoadSpec;
  layout: BrokerLayout[];
  share: Share;
}

/** What a worker's producers and readers have in common during one load. */
export interface LoadContext extends Assignment {
  pool: BatchPool;
  dialer: Dialer;
  tally: Tally;
}
