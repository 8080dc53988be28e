/** What routes answer. Null is unknown, never zero. Times are ISO 8601 unless their name ends in Ms. */
import type { Problem } from '../failure';
import type { Limit } from '../limit/limit';
import type { ReplayOutcome } from '../replay/outcome';
import type { Run, RunRequest, RunWithTrials } from '../run';
import type { Expectation } from '../run-plan';
import type { StudyResult } from '../study';
import type { Target, Trial, Verdict } from '../trial/trial';
import type { ClusterStatus, ClusterSummary, WatchProblem } from '../watch/status';
import type { LauncherName, WorkerRow } from '../workers';
import type { Role } from './roles';

/**
 * The body of every reply from 400 up that comes from the runner. Grafana's own have `{ message }` or no body: 403 for
 * a role that its route refuses, 502 or 504 for a runner that it cannot reach.
 *
 * 400 `bad-request`, `not-confirmed`, `bad-limit-file`. 403 `bad-token`, `no-user`, `forbidden` (the role),
 * `foreign-host`, `not-offered`. 404 `not-found`, `unknown-cluster`, `unknown-run`, `unknown-limit`.
 * 409 the cluster or the run is in no state for it. 413 `too-large`. 422 the plan is refused, as with `over-cap`.
 * 424 Kafka, the metrics or the store failed. The message is always fit to show.
 */
export interface ErrorReply {
  error: Problem & { /** With `bad-request`: such as "request.workload.topics". */ field?: string };
}

export interface Health {
  status: 'ok';
  version: string;
}

/** It says nothing of the clusters or the store: a runner that reports their faults is at its most useful. */
export interface Readiness {
  status: 'starting' | 'ready' | 'stopping';
}

export const PRODUCT = 'kafka-headroom';

/** A connection test: 403 `bad-token` is a wrong token, and a reply without `product` or `error` a wrong address. */
export interface Me {
  product: typeof PRODUCT;
  version: string;
  /** Grafana's login, or the name of a script's token. */
  name: string;
  role: Role;
  /** False on loopback without any token in the config. */
  needsToken: boolean;
  clusterCount: number;
}

/** What both the list and the cluster's own page tell. */
export interface ClusterFacts {
  /** The utilization at which the headroom line lies. */
  headroomRatio: number;
  /** Those that are not down. Null if none is known. */
  brokerCount: number | null;
  /** How many can go before the rest are over the boundary: 0 if it is in trouble already. Null if that is unknown. */
  brokersItCanLose: number | null;
  hasLimit: boolean;
  /** Null without a limit, and for one without a date. */
  limitAgeSeconds: number | null;
  /** Why the config lets nobody load it. Null if it does; planning then checks the id that Kafka reports. */
  loadRefusal: string | null;
  /** Those that its config has what it takes for, the default first. */
  launchers: LauncherName[];
}

export interface ClusterRow extends ClusterSummary, ClusterFacts {
  /** Peak utilization over the last `sparklineSeconds` in equal steps, oldest first. Null is a gap. */
  sparkline: Array<number | null>;
  labels: Record<string, string>;
}

export interface Clusters {
  /** Worst first. */
  clusters: ClusterRow[];
  sparklineSeconds: number;
  running: RunRow[];
}

export interface ClusterDetail extends ClusterStatus, ClusterFacts {
  /** The stored limit that it is judged by. Null for a limit file, or none. */
  limitId: number | null;
  /** On the cluster that it takes its limit from. Null without a schedule. */
  nextRetestAt: string | null;
}

/** One step of time. All figures are null in a gap, so lines must break there. */
export interface HistoryPoint {
  atMs: number;
  /** Per broker, at the step's busiest moment: by utilization, or without a limit by bytes. */
  messagesPerSecond: number | null;
  bytesPerSecond: number | null;
  /** How many brokers that is the mean of, for whole-cluster figures. */
  brokerCount: number | null;
  /** The step's highest, by the limit of that time. */
  utilization: number | null;
  /** The step's lowest, on any broker. */
  handlerIdleRatio: number | null;
  /** The step's highest. */
  isrShrunkShare: number | null;
}

export interface History {
  source: 'prometheus' | 'runner';
  /** For people: why a configured Prometheus was not used. */
  note: string | null;
  stepMs: number;
  /** One for each step, oldest first. */
  points: HistoryPoint[];
}

/** What `check` would say of each cluster, from the metrics that the runner holds. Worst first. */
export interface Findings {
  clusters: Array<
    ClusterSummary & {
      /** Worst first. Those with a null `state` are blind spots and remarks. */
      problems: WatchProblem[];
      /** The titles of the metric namings that were recognized. */
      namings: string[];
      brokerCount: number | null;
      loadRefusal: string | null;
    }
  >;
}

/** Newest first. */
export interface Page<Item> {
  items: Item[];
  total: number;
  page: number;
  pageSize: number;
}

/** Planning talks to Kafka and scrapes the brokers, so it and starting can take half a minute. */
export interface Plan extends Expectation {
  clusterId: string;
  brokerCount: number;
  budgetBytesPerBroker: number;
  /** How many workers the run may grow to. */
  mostWorkers: number;
  /** With every default filled in. */
  request: RunRequest;
}

export interface RunAnnotation {
  id: number;
  /** The end that it shows. It is out of date while this differs from the run's `endedAt`. */
  endedAt: string | null;
}

export interface RunRow extends Run {
  trialCount: number;
  /** An estimate. Null unless it is running. */
  secondsLeft: number | null;
  /** From 0 to 1. */
  doneRatio: number;
  /** Someone has asked it to stop, and it is still running. */
  isStopping: boolean;
  canResume: boolean;
  /** The limit that it found. */
  limitId: number | null;
  /** Of a fixed load or a replay that has completed. */
  verdict: Verdict | null;
  annotation: RunAnnotation | null;
}

/** How far a search has closed in on a point or a ceiling. */
export interface RunBracket {
  target: Target;
  messageBytes: number;
  state: 'waiting' | 'searching' | 'settled';
  /** The highest safe trial so far. Its `evidence.offered` is the rate per broker. */
  low: Trial | null;
  /** The lowest that was congested or met the generator's or a quota's limit. */
  high: Trial | null;
}

export interface RunDetail extends RunRow, RunWithTrials {
  /** In the order of the search. Empty for a fixed load. */
  brackets: RunBracket[];
  replay: ReplayOutcome | null;
  study: StudyResult | null;
  /** As last seen. */
  workers: WorkerRow[];
  limit: LimitRow | null;
  /** Who started, stopped and resumed it. Newest first. */
  events: AuditEvent[];
}

/** Light enough for every page to poll. */
export interface Running {
  running: RunRow[];
  /** Runs that have ended, and whose annotation does not show that yet. */
  annotationsToClose: RunRow[];
}

export interface Annotating {
  /** Whether this caller is the one to make the annotation. */
  granted: boolean;
  annotation: RunAnnotation | null;
}

export interface LimitRow {
  id: number;
  /** The configured name that it was measured on or imported for. */
  cluster: string;
  /** Without its trials. */
  limit: Limit;
  active: boolean;
  createdAt: string;
  /** The clusters that are judged by it now. */
  usedBy: string[];
  /** Newest first. */
  events: AuditEvent[];
}

export interface AuditEvent {
  at: string;
  /** A Grafana login, "NAME (token)", user@host on the command line, or "search RUN" for what a search did itself. */
  by: string;
  /** `skip`: a scheduled retest did not start. */
  action: 'start' | 'stop' | 'resume' | 'activate' | 'accept' | 'import' | 'export' | 'skip';
  cluster: string;
  runId: string | null;
  limitId: number | null;
  /** Such as "in place of limit 3", or an imported file's name. */
  detail: string | null;
}

/** Something to save as a file. */
export interface Download {
  fileName: string;
  text: string;
}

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
