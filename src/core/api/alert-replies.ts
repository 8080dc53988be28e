export interface AlertReading {
  cluster: string;
  /** The worst broker, where the figure is per broker. */
  broker: string | null;
  value: number | null;
  threshold: number | null;
  /** Whether the condition is met now. The alert fires only once that has lasted. Null if the runner cannot tell. */
  holds: boolean | null;
  /** A load test on this cluster silences the alert. */
  isSilenced: boolean;
}

export interface AlertRule {
  name: string;
  severity: 'critical' | 'warning';
  /** When it fires, in words. */
  meaning: string;
  advice: string;
  holdSeconds: number;
  /** How to read `value` and `threshold`. Null for a rule without figures. */
  comparison: { is: 'over' | 'under'; unit: 'ratio' | 'seconds' | 'count' } | null;
  /** One for each cluster, those that hold first. Empty for the rules about the runner itself. */
  readings: AlertReading[];
}

export interface Alerts {
  rules: AlertRule[];
}

/**
 * To install: create `folder` with `POST /api/folders` unless it exists, then send `body` with `X-Disable-Provenance`
 * to `PUT /api/v1/provisioning/folder/<folder.uid>/rule-groups/<group>`.
 */
export interface RuleGroup {
  folder: { uid: string; title: string };
  group: string;
  body: { title: string; folderUid: string; interval: number; rules: Array<{ uid: string; title: string }> };
}
