import { GROUP_NAME } from '../../../core/alerts/definition';
import { RequestFailure } from '../../api/failure';
import { usePolled } from '../../api/polling';
import { reasonOf, requestGrafana } from '../../grafana/request';

/** As Grafana lists it. */
export interface InstalledRule {
  name: string;
  /** Its queries, with " | " between them. */
  query: string;
  annotations?: Record<string, string>;
  queriedDatasourceUIDs?: string[];
  health?: string;
  lastError?: string;
  isPaused?: boolean;
  /** "file" if a provisioning file made it. */
  provenance?: string;
}

export interface InstalledRules {
  folder: string;
  rules: InstalledRule[];
}

type Listing = { data: { groups: Array<{ name: string; file: string; rules: InstalledRule[] }> } };

/** Any role may ask, and it finds the group in any folder that the user can see, however it was installed. */
async function findInstalledRules(): Promise<InstalledRules | null> {
  const url = `/api/prometheus/grafana/api/v1/rules?rule_group=${GROUP_NAME}&limit_alerts=0`;
  const { data } = await requestGrafana<Listing>({ url }).catch((error) =>
    Promise.reject(new RequestFailure('failed', `Grafana did not list its rules.${reasonOf(error)}`)),
  );
  const group = data.groups.find(({ name }) => name === GROUP_NAME);
  return group ? { folder: group.file, rules: group.rules } : null;
}

/** The answer is null where Grafana has none. Rules in Prometheus cannot be seen from here. */
export function useInstalledRules({ enabled = true } = {}) {
  return usePolled(['installed-rules'], findInstalledRules, { enabled, pollSeconds: 60 });
}
