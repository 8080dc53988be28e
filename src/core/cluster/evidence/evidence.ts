import type { Problem } from '../../base/failure';
import type { Estimate } from '../../capacity/estimate';
import type { Explained } from '../../capacity/explanation';
import type { Limit } from '../../capacity/limit';
import type { Ratio } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import type { ClusterMetadata } from '../metadata';
import type { ClusterReading } from './reading';

export const NO_BOOTSTRAP: Problem = {
  code: 'no-bootstrap',
  message: 'Partitions are not checked. To let the runner read the replica assignment, set "bootstrap" in its config.',
};

/** What the daily peaks say of the headroom line. The times are from now, and null beyond a year. */
export interface Outlook {
  outcome: string;
  /** What the times are of. */
  resource: ResourceName | null;
  likelySeconds: number | null;
  earliestSeconds: number | null;
  latestSeconds: number | null;
  /** A crossing that is likely sooner than this calls for a warning. */
  warningSeconds: number;
}

/** A resource that was over the headroom line on the broker whose metrics have this name, when it was last seen. */
export interface Shortage {
  name: string;
  ratio: Ratio;
  atMs: number;
}

/** All that has been read about a cluster at one moment. Judging needs nothing else but the config. */
export interface Evidence {
  reading: ClusterReading;
  /** Or why there is none. */
  metadata: ClusterMetadata | Problem;
  limit: Limit | null;
  /** Where it comes from, for people. */
  limitSource: string | null;
  /** Why the limit could not be read. */
  limitFailure?: string;
  /** Whether it had a limit where the config still looks for one, and has none now. */
  isLimitLost?: boolean;
  /** That place, as a label's value. */
  limitOrigin?: string;
  /** Whether a search that could give it a limit is running. */
  isSearching?: boolean;
  /** From its own history. Absent until one has been made. */
  estimate?: Estimate | null;
  /** The latest explanation. The judgment keeps it only while it fits the present. */
  explained?: Explained | null;
  /** Whether a run loads it. Null if the store cannot say. */
  isLoaded: boolean | null;
  /** Those of the judgment before. */
  shortages?: readonly Shortage[];
  /** Null until a forecast has been made. */
  outlook: Outlook | null;
  /** Whatever else people should know, though it leaves the state alone. */
  remarks: Problem[];
}

/** For when nothing can be said of a cluster. */
export function blindEvidence(atMs: number, failure: Problem): Evidence {
  const reading: ClusterReading = {
    ...{ atMs, dataAtMs: null, staleAfterMs: 0, windowSeconds: 0, observedSeconds: 0 },
    ...{ brokers: [], topics: new Map(), kafkaVersion: undefined, isrShrunkShare: null },
    ...{
      controllers: [],
      hasActiveController: false,
      inactiveControllers: 0,
      inactiveVoters: 0,
      offlinePartitions: null,
      recovering: [],
      areOutOfSyncByDesign: false,
    },
    ...{ failures: [failure], remarks: [] },
  };
  return { reading, metadata: failure, limit: null, limitSource: null, isLoaded: null, outlook: null, remarks: [] };
}
