/**
 * Every series on the runner's /metrics. The page is written from this list and the alert rules are built on it.
 *
 * - A value that is unknown is absent. One failed scrape of a broker makes its figures absent at once.
 * - The label is `kafka_cluster`, because `cluster` is the site's: Thanos overwrites it, and Mimir deduplicates by it.
 * - No series names the runner, so `max by (kafka_cluster, broker)` or `min` makes one of two runners.
 * - Thresholds are series, so a rule holds no number of the config or the limit.
 * - Traffic and utilization cover the last minute by default, so a spike of 30 s shows in them for under two minutes.
 *   Handler idle time and the shrunk share cover the whole window, or as much of it as the runner has seen.
 */

export interface SeriesDefinition {
  name: string;
  help: string;
  labels: readonly string[];
  type: 'gauge' | 'counter';
}

function family(prefix: string, labels: readonly string[]) {
  return (name: string, help: string, ...more: string[]): SeriesDefinition => ({
    name: `kafka_headroom_${prefix}${name}`,
    help,
    labels: [...labels, ...more],
    type: name.endsWith('_total') ? 'counter' : 'gauge',
  });
}

const runner = family('', []);
const cluster = family('', ['kafka_cluster']);
const broker = family('broker_', ['kafka_cluster', 'broker']);

// prettier-ignore
export const SERIES = {
  clusterInfo: cluster('cluster_info', "1 for each configured cluster. It also carries the cluster's labels from the config."),
  state: cluster('state', 'For each state, 1 if it is the one shown and otherwise 0.', 'state'),
  problem: cluster('problem_info', '1 for each problem or blind spot that check would name.', 'code'),
  metricsMissing: cluster('metrics_missing', '1 if needed metrics are missing or old, whatever the state. A broker that is down does not count, nor does having no limit.'),
  metricsAge: cluster('metrics_age_seconds', 'The age of the newest broker sample.'),
  window: cluster('window_seconds', 'The time that congestion is judged over.'),
  observed: cluster('window_observed_seconds', 'How much of the window the samples cover. It starts over when a load test ends.'),
  loadTestRunning: cluster('load_test_running', '1 while a run of this runner, of a command beside it or of a replica loads this configured name.'),
  brokers: cluster('brokers', 'How many brokers are up, catching-up, down or metrics-missing.', 'presence'),

  messages: cluster('messages_per_second', 'Messages received per broker, as the mean of the brokers that report.'),
  bytes: cluster('bytes_per_second', 'Bytes received per broker, as the mean of the brokers that report.'),
  bytesOut: cluster('bytes_out_per_second', 'Bytes sent to consumers and followers per broker, as the mean of the brokers that report.'),
  batches: cluster('batches_per_second', 'Batches received per broker, as the mean of the brokers that report.'),
  messageSize: cluster('message_size_bytes', 'The mean message size as brokers count it.'),
  topicBytes: cluster('topic_bytes_per_second', 'Bytes received by the whole cluster, for each of the ten topics that use most of the resource that binds.', 'topic'),
  topicShare: cluster('topic_share_ratio', "Each of those topics' share of what the cluster's traffic uses of that resource. resource is empty where they are ranked by bytes in.", 'topic', 'resource'),
  cause: cluster('cause_info', '1 while a cause is named. sentence is what explain says, and alerts look it up for their words. short is true if the resource is over the headroom line.', 'cause', 'resource', 'short', 'topic', 'sentence'),

  boundaryMessages: cluster('boundary_messages_per_second', 'The boundary per broker at the present message size, in messages.'),
  boundaryBytes: cluster('boundary_bytes_per_second', 'The boundary per broker at the present message size, in bytes.'),
  headroomLineMessages: cluster('line_messages_per_second', 'The headroom line per broker at the present message size, in messages.'),
  headroomLineBytes: cluster('line_bytes_per_second', 'The headroom line per broker at the present message size, in bytes.'),

  utilization: cluster('utilization_ratio', 'Mean traffic as a share of the limit: the largest ratio, firm or soft. 1 is on the boundary.'),
  firmUtilization: cluster('firm_utilization_ratio', 'The largest ratio that is not soft. Absent if all are soft.'),
  softUtilization: cluster('soft_utilization_ratio', 'The largest soft ratio. Absent if none is soft.'),
  partUtilization: cluster('part_utilization_ratio', 'Mean traffic as a share of each part of the limit: boundary, bytes-out and batches.', 'kind'),
  binding: cluster('binding_info', '1 for the part of the limit whose ratio is the largest.', 'kind'),
  utilizationAfterLoss: cluster('utilization_after_broker_loss_ratio', "The busiest survivor's utilization after the worst loss of one broker. Absent with fewer than two brokers."),
  resourceRatio: cluster('resource_ratio', "Each resource's use as a share of its capacity, on the broker where it is fullest. Absent for one that is unseen.", 'resource'),
  bindingResource: cluster('binding_resource_ratio', 'The ratio of the resource that binds, on its worst broker. alerts is as for broker_resource_ratio. full_within is hours or days for a disk that is about to fill.', 'resource', 'broker', 'alerts', 'full_within'),
  resourceRank: cluster('resource_rank', "Each resource's place in the order that check gives, with its worst broker. 1 binds. One that is unseen has no broker.", 'resource', 'broker'),
  lossOverload: cluster('loss_overload_ratio', 'For each scenario of can-lose in which a survivor would be too full, the ratio of that resource. survivor is as can-lose names it.', 'scenario', 'resource', 'survivor'),
  loss: cluster('loss_info', "1 for each scenario of can-lose, with its verdict and the code of its first objection.", 'scenario', 'verdict', 'code'),
  brokersItCanLose: cluster('losable_brokers', 'How many brokers can go together, whichever they are. Without bootstrap it is 1 if the load fits.'),
  fullestAfterLoss: cluster('resource_after_broker_loss_ratio', "The fullest resource of any survivor after the worst loss of one broker. Over the near-limit threshold is low-headroom."),
  brokerLossRefused: cluster('broker_loss_refused', '1 while can-lose says no to some one broker, and no broker is down or catching up.'),
  fullestAfterRackLoss: cluster('resource_after_rack_loss_ratio', 'The fullest resource of any survivor after losing the largest rack. Absent with fewer than two racks.'),
  rackLossRefused: cluster('rack_loss_refused', '1 while can-lose says no to the largest rack, and no broker is down or catching up.'),
  oneBrokerLine: cluster('one_broker_line_ratio', 'The share of the boundary up to which this traffic can spare a broker. Absent if that is over the headroom line.'),
  offlinePartitions: cluster('offline_partitions', 'Partitions without a leader, apart from the topics that may go offline.'),
  controllerMissing: cluster('controller_missing', '1 if no node is the active controller.'),
  recoveringNodes: cluster('recovering_nodes', 'How many nodes are known to be recovering their logs.'),
  isrShrunk: cluster('isr_shrunk_ratio', 'The share of the window in which some in-sync replica set was shrunk, apart from times when a broker was down or catching up.'),
  underMinIsr: cluster('under_min_isr_partitions', 'Partitions with fewer in-sync replicas than their minimum, apart from the topics that may go offline.'),

  brokerPresence: broker('presence_info', "1 for each expected or reporting broker's presence: up, catching-up, down or metrics-missing.", 'presence'),
  brokerMessages: broker('messages_per_second', 'Messages received.'),
  brokerBytes: broker('bytes_per_second', 'Bytes received.'),
  brokerUtilization: broker('utilization_ratio', "The broker's traffic as a share of the limit: the largest ratio, firm or soft."),
  brokerFirmUtilization: broker('firm_utilization_ratio', 'The largest ratio that is not soft, and so may page. Absent if all are soft.'),
  brokerSoftUtilization: broker('soft_utilization_ratio', 'The largest soft ratio, which may only warn. Absent if none is soft.'),
  brokerResource: broker('resource_ratio', "Each resource's use as a share of its capacity. alerts is page for a firm ratio, warn for a soft one, hint for one that may read full with room to spare, and own for a resource with thresholds of its own.", 'resource', 'alerts'),
  brokerBinding: broker('binding_info', '1 for the part of the limit whose ratio is the largest.', 'kind'),
  brokerHandlerIdle: broker('handler_idle_ratio', 'The share of the window in which request handlers were idle, corrected on a combined node.'),
  brokerIsrShrunk: broker('isr_shrunk_ratio', 'The shrunk share of the window, for the partitions that this broker leads.'),
  brokerUnderReplicated: broker('under_replicated_partitions', 'Partitions led here whose in-sync replica set is shrunk now.'),
  brokerUnderMinIsr: broker('under_min_isr_partitions', 'Partitions led here with fewer in-sync replicas than their minimum.'),
  brokerProduceP99: broker('produce_p99_seconds', "The broker's own p99 of Produce requests."),
  brokerProduceP99Threshold: broker('produce_p99_threshold_seconds', "Over this and over the headroom line, the broker is near-limit. A multiple of the nearest point's p99."),

  diskFull: broker('disk_full_seconds', 'The time until a disk is full. Absent if that is not within a year, or unknown. alerts is page where it is firm, and otherwise warn.', 'path', 'alerts'),
  diskLevel: broker('disk_level_ratio', 'The share of a disk at which it levels off, at the top of its sawtooth. Absent if it does not.', 'path'),
  diskOutcome: broker('disk_projection_info', "1 for each disk's outcome: fills, grows, levels-off or unknown. basis is retention or past.", 'path', 'outcome', 'basis'),
  catchUpBytes: broker('catch_up_bytes', 'What a broker that is behind has left to copy.'),
  catchUpSeconds: broker('catch_up_seconds', 'The time that a broker which is behind still needs. Absent while it gains no ground, or its pace is unknown.'),
  catchUpGain: broker('catch_up_gain_bytes_per_second', 'How fast that backlog has lately shrunk. Negative while it grows.'),
  replacementBytes: broker('replacement_bytes', 'What it would copy with empty disks. Only for brokers that are down or behind, or else the one that would take longest.'),
  replacementSeconds: broker('replacement_seconds', 'How long that would take with all the spare bandwidth. Absent if it is never, or unknown.'),
  replacementOutcome: broker('replacement_info', '1 for whether it would catch up: catches-up, never or unknown.', 'outcome'),
  replacementThrottle: broker('replacement_throttle_bytes_per_second', "The lowest of the leaders' throttles that would keep them under their limits meanwhile."),

  headroomLineThreshold: cluster('line_ratio', 'The utilization at which the headroom line lies.'),
  nearLimitThreshold: cluster('near_limit_threshold_ratio', 'A broker with a resource over this is near-limit.'),
  handlerIdleThreshold: cluster('handler_idle_threshold_ratio', 'A broker whose handlers are idle for less than this is congested.'),
  handlerIdleWarningThreshold: cluster('handler_idle_warning_threshold_ratio', 'A broker whose handlers are idle for less than this calls for a warning.'),
  isrShrunkThreshold: cluster('isr_shrunk_threshold_ratio', 'A cluster whose shrunk share is over this is congested.'),
  diskPageThreshold: cluster('disk_full_threshold_seconds', 'A disk that is sure to be full sooner than this is near-limit.'),
  diskWarningThreshold: cluster('disk_full_warning_threshold_seconds', 'A disk that may be full sooner than this is low-headroom.'),

  limitPresent: cluster('limit_present', '1 if the cluster has a limit.'),
  basis: cluster('basis_info', '1 for what traffic is judged against: a measured limit, a typed one, or an estimated one. Absent without any.', 'basis'),
  estimate: cluster('estimate_bytes_per_second', "The range for the limit per broker from the cluster's own history. figure is proven, likely or at-most. One that is unknown is absent.", 'figure'),
  limitLost: cluster('limit_lost', '1 if the runner knows that the cluster had a limit and has lost it.'),
  limitOrigin: cluster('limit_origin_present', 'Like limit_present, by where the config looks for the limit: file, or store: and a name. It tells a lost limit from a removed one.', 'origin'),
  limitPoint: cluster('limit_point_bytes_per_second', "The rate per broker of each of the limit's points, at a message size as brokers count it. provisional is true until a provisional limit is accepted.", 'size_bytes', 'bound', 'provisional'),
  pendingLimits: cluster('pending_limits', 'How many limits wait for a person to activate or dismiss them. Absent without a limit.'),
  limitAge: cluster('limit_age_seconds', 'The time since the limit was measured. Absent if it has no date.'),
  limitAgeThreshold: cluster('limit_age_threshold_seconds', 'A limit that is older than this no longer fits.'),
  limitMisfit: cluster('limit_misfit_info', '1 for each reason why the limit no longer fits: old, kafka-version, acks, replication-factor, replica-fetchers, tiered-storage, congested-under, calm-over or unreadable.', 'reason'),

  forecastOutcome: cluster('forecast_info', '1 for what the daily peaks say of the headroom line: reached, crossing, no-crossing or unknown.', 'outcome'),
  forecastResource: cluster('forecast_resource_info', '1 for the resource that the forecast is of: the one that crosses first, if any does.', 'resource'),
  forecastCrossing: cluster('forecast_crossing_seconds', 'The time until the daily peaks most likely reach the headroom line. 0 if they have. Absent if no crossing is forecast within a year.'),
  forecastEarliest: cluster('forecast_crossing_earliest_seconds', 'The time until the first day of the range. With no-crossing, until the first day that cannot be ruled out.'),
  forecastLatest: cluster('forecast_crossing_latest_seconds', 'The time until the last day of the range. Absent beyond a year.'),
  forecastThreshold: cluster('forecast_crossing_threshold_seconds', 'A crossing that is likely sooner than this calls for a warning.'),

  evaluatedAt: cluster('last_evaluation_timestamp_seconds', 'When the runner last judged the cluster.'),
  pollDuration: cluster('poll_duration_seconds', "How long the latest finished poll of the cluster's source took."),
  buildInfo: runner('build_info', '1 while the runner is there.', 'version'),
  linksInfo: runner('links_info', '1, with grafanaUrl and runbookUrl from the config. A link that is not set is empty.', 'grafana_url', 'runbook_url'),
  configApplied: runner('config_applied', '1 if the runner does all that its config files say. 0 if it refused a change, or needs a restart for one.'),
  configLoadedAt: runner('config_loaded_timestamp_seconds', 'When the runner last took up its config.'),
  certificateExpiry: runner('certificate_expiry_timestamp_seconds', "When the API's certificate expires. Absent without TLS."),
  conducting: runner('conducting', '1 if this runner answers the API and starts the tests. Of replicas that reach each other, one does.'),
  replicasMissing: runner('replicas_missing', 'How many of the other replicas this runner cannot reach. Absent without replicas.'),
  startTime: runner('process_start_time_seconds', 'When the runner started.'),
  cpu: runner('process_cpu_seconds_total', "The runner's user and system CPU time."),
  memory: runner('process_resident_memory_bytes', "The runner's resident memory."),
} as const satisfies Record<string, SeriesDefinition>;

export type SeriesKey = keyof typeof SERIES;
