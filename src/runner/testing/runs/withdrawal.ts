/** How an offer that is taken back reaches the runs. */
import { FileWatch } from '../../../system/file-watch';
import { findOffer, type Offer, offersLeft } from '../../config/offers';
import type { ClusterConfig, Config } from '../../config/schema';
import { Stop } from './guards';
import { whyNotOffered } from './offer';

/** What one config file offers now. */
export interface Offering {
  /** The other runner that reads it. Left out for this process's own. */
  replicaUrl?: string;
  offers: readonly Offer[];
}

const fileOf = ({ replicaUrl }: Offering) =>
  replicaUrl ? `The config file of the replica at ${replicaUrl}` : 'The config file';

/** Why a run on a cluster must end, or null. One file that takes the offer back is enough. */
export function whyWithdrawn(cluster: ClusterConfig, offerings: readonly Offering[]): string | null {
  const lacking = whyNotOffered(cluster) === null && offerings.find(({ offers }) => !findOffer(offers, cluster));
  return lacking ? `${fileOf(lacking)} does not offer ${cluster.name} for load tests now, or cannot be read.` : null;
}

/** Why no run may start on a cluster, though the config in force offers it. Null if one may. */
export function whyWithheld(cluster: ClusterConfig, offerings: readonly Offering[]): string | null {
  const changed = offerings.find(({ offers }) => findOffer(offers, cluster)?.isInForce === false);
  const waiting =
    changed && `${fileOf(changed)} has a change to ${cluster.name} that was refused. Mend the file first.`;
  return whyWithdrawn(cluster, offerings) ?? waiting ?? null;
}

/** For a command, which reads its config only once. The signal aborts when the file takes the offer back. */
export function watchOffer(config: Config, cluster: ClusterConfig, until: AbortSignal): AbortSignal {
  const withdrawal = new AbortController();
  const files = new FileWatch();
  const look = () => {
    files.forget();
    files.note([config.path]);
    const why = whyWithdrawn(cluster, [{ offers: offersLeft(config) }]);
    if (why) {
      withdrawal.abort(new Stop(why));
    }
  };
  if (!config.isPiped) {
    look();
    void files.watch(look, until);
  }
  return withdrawal.signal;
}
