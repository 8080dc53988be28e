import { ADVICE } from '../capacity/advice';
import { REPAIRS } from '../cluster/repairs';
import { type ConditionName, CONDITIONS } from '../cluster/conditions/conditions';
import { type AlertDefinition, NAME_PREFIX, type Trigger } from './definition';

type Entry = Omit<AlertDefinition, 'name' | 'severity' | 'hold' | 'isCapacity'> & Partial<AlertDefinition>;

function alert(severity: AlertDefinition['severity'], name: string, entry: Entry): AlertDefinition {
  return { name: NAME_PREFIX + name, severity, hold: severity, isCapacity: true, ...entry };
}

function when(name: ConditionName, reason?: 'any-one' | 'largest-rack'): Trigger {
  return { kind: 'comparison', name, reason, ...CONDITIONS[name] };
}

const IDLE = '{cluster}: the request handlers of {broker} are idle {figure} of the time (threshold: {threshold}).';
const FIRM_UP = '"kafka-headroom check" says why the figure may be off, and the runbook how to make it firm.';
const SLOW = '{cluster}: {use}, and its Produce p99 is {figure} (threshold: {threshold}).';
const CHECK = 'Run "kafka-headroom check" on the cluster, which names the cause.';
const FREE_THE_DISK = `${ADVICE['disk-space']} "kafka-headroom check" names the disk and the topic that grows.`;
const RESTART =
  'Restart the runner, or repair its scrape. If the cluster was removed on purpose, silence this for a day.';

/** Pages stand in the order in which an overload usually raises them. */
export const ALERTS: readonly AlertDefinition[] = [
  alert('critical', 'NearLimit', {
    condition: when('nearLimit'),
    meaning: 'A broker is running out of a resource.',
    summary: '{cluster}: {use} (threshold: {threshold}).',
    advice: 'Run "kafka-headroom check" for every resource that is short, and restart no other broker.',
  }),
  alert('critical', 'SlowProduce', {
    condition: when('slowProduce'),
    meaning: 'A broker is over the headroom line, and its writes are far slower than when the limit was measured.',
    summary: SLOW,
    advice: REPAIRS['slow-produce'],
  }),
  alert('critical', 'HandlersBusy', {
    condition: when('handlersBusy'),
    meaning: "A broker's request handlers are congested.",
    summary: IDLE,
    advice: `Requests are queuing. ${ADVICE.handlers}`,
  }),
  alert('critical', 'ReplicasBehind', {
    condition: when('replicasBehind'),
    meaning: 'Followers stay behind, and gain no ground.',
    summary:
      '{cluster}: an in-sync replica set is shrunk {figure} of the time (threshold: {threshold}), mostly on partitions led by {broker}.',
    advice: REPAIRS['replicas-behind'],
  }),
  alert('critical', 'DiskFullSoon', {
    condition: when('diskFullSoon'),
    meaning: "A broker's disk will be full within hours, and the broker stops when it is.",
    summary: '{cluster}: a disk of {broker} will be full in {figure} (threshold: {threshold}).',
    advice: FREE_THE_DISK,
  }),
  alert('critical', 'UnderMinIsr', {
    condition: when('underMinIsr'),
    meaning: 'Partitions have fewer in-sync replicas than their minimum.',
    summary: '{cluster}: partitions under the minimum ISR: {figure} (threshold: {threshold}), most led by {broker}.',
    advice: REPAIRS['under-min-isr'],
  }),
  alert('critical', 'PartitionsOffline', {
    condition: when('partitionsOffline'),
    isCapacity: false,
    meaning: 'Partitions have no leader.',
    summary: '{cluster}: partitions without a leader: {figure} (threshold: {threshold}).',
    advice: REPAIRS['partitions-offline'],
  }),
  alert('critical', 'MetricsLost', {
    condition: { kind: 'blind', lacks: 'metrics', pages: true },
    hold: 'missing',
    isCapacity: false,
    meaning: 'Metrics have been missing for long, or went missing during or soon after another page.',
    summary: '{cluster}: the metrics of {broker} have been missing for over {hold}, or since a recent page.',
    advice: `Assume that any earlier incident goes on: an overloaded broker stops answering scrapes. ${CHECK}`,
  }),
  alert('critical', 'RunnerLost', {
    condition: { kind: 'blind', lacks: 'runner', pages: true },
    hold: 'missing',
    isCapacity: false,
    meaning: 'The runner has been gone for long, or went during or soon after another page.',
    summary: '{cluster}: no runner has watched it for over {hold}, or since a recent page.',
    advice: `Assume that any earlier incident goes on. ${RESTART}`,
  }),
  alert('warning', 'NearSoftLimit', {
    condition: when('nearSoftLimit'),
    meaning: 'A broker may be running out of a resource, by a figure that is not firm.',
    summary: '{cluster}: {use} (threshold: {threshold}), by a figure that may be off.',
    advice: FIRM_UP,
  }),
  alert('warning', 'SlowProduceSoftLimit', {
    condition: when('slowProduceSoftLimit'),
    meaning: "A broker's writes are slow, and a figure that is not firm puts it over the headroom line.",
    summary: SLOW,
    advice: `Check the broker's disk too. ${FIRM_UP}`,
  }),
  alert('warning', 'HandlersStrained', {
    condition: when('handlersStrained'),
    meaning: "A broker's request handlers are close to congestion.",
    summary: IDLE,
    advice: ADVICE.handlers,
  }),
  alert('warning', 'OverLine', {
    condition: when('overLine'),
    meaning: 'A resource of a broker is over the headroom line.',
    summary: '{cluster}: {use} (headroom line: {threshold}).{estimated}',
    advice: 'Put off restarts and upgrades.',
  }),
  alert('warning', 'DiskFilling', {
    condition: when('diskFilling'),
    meaning: "A broker's disk may be full within days.",
    summary: '{cluster}: a disk of {broker} may be full in {figure} (threshold: {threshold}).',
    advice: FREE_THE_DISK,
  }),
  alert('warning', 'CannotLoseBroker', {
    condition: when('cannotLoseBroker', 'any-one'),
    meaning: 'Some broker cannot go: a survivor would be too full, or partitions or the controllers need it.',
    summary: '{cluster} cannot lose a broker ({reason}).{overload}{estimated}',
    advice: 'Restart no broker. "kafka-headroom can-lose" names the broker and the cause.',
  }),
  alert('warning', 'CannotLoseRack', {
    condition: when('cannotLoseRack', 'largest-rack'),
    meaning: 'The largest rack cannot go: a survivor would be too full, or partitions or the controllers need it.',
    summary: '{cluster} cannot lose its largest rack ({reason}).{overload}{estimated}',
    advice:
      'Run "kafka-headroom can-lose" with --scenario largest-rack. Then add brokers, or spread the replicas over the racks.',
  }),
  alert('warning', 'NoController', {
    condition: when('noController'),
    isCapacity: false,
    meaning: 'No node is the active controller.',
    summary: '{cluster}: no node is the active controller, so no leader can be elected.',
    advice: REPAIRS['no-controller'],
  }),
  alert('warning', 'Degraded', {
    condition: { kind: 'broker-away' },
    hold: 'degraded',
    isCapacity: false,
    meaning: 'One broker has been down or catching up for longer than a restart takes.',
    summary: '{cluster}: {broker} has been down or catching up for over {hold}. Brokers in that state: {figure}.',
    advice: REPAIRS['broker-down'],
  }),
  alert('warning', 'MetricsMissing', {
    condition: { kind: 'blind', lacks: 'metrics', pages: false },
    isCapacity: false,
    meaning: 'Metrics are missing or old.',
    summary: '{cluster}: the metrics of {broker} have been missing or old for over {hold}.',
    advice: CHECK,
  }),
  alert('warning', 'RunnerGone', {
    condition: { kind: 'blind', lacks: 'runner', pages: false },
    isCapacity: false,
    meaning: 'No runner reports on a cluster that had one within the last day.',
    summary: '{cluster}: no runner has watched it for over {hold}.',
    advice: RESTART,
  }),
  alert('warning', 'NoRunner', {
    condition: { kind: 'no-runner' },
    isCapacity: false,
    meaning: 'No runner has been scraped within the last day.',
    summary: 'No Kafka Headroom runner is scraped, so none of its alerts can fire.',
    advice: 'Start "kafka-headroom serve", and add its scrape job to Prometheus.',
  }),
  alert('warning', 'LabelLost', {
    condition: { kind: 'label-lost' },
    isCapacity: false,
    meaning: "A runner's series reach Prometheus without their own kafka_cluster label.",
    summary: "A Kafka Headroom runner's kafka_cluster label is lost, so the alerts take all its clusters for one.",
    advice: 'Upgrade a runner that is older than these rules, and set honor_labels: true on its scrape job.',
  }),
  alert('warning', 'LineAhead', {
    condition: when('lineAhead'),
    isCapacity: false,
    meaning: 'The daily peaks have reached the headroom line, or are forecast to reach it soon.',
    summary:
      '{cluster}: its daily peaks ({resource}) are forecast to be at the headroom line in {figure} (threshold: {threshold}).',
    advice: 'Run "kafka-headroom forecast" for the range of dates, and "kafka-headroom plan" for the brokers to add.',
  }),
  alert('warning', 'LimitPending', {
    condition: when('limitPending'),
    isCapacity: false,
    meaning: 'A search found a limit that differs too much to replace the active one by itself.',
    summary: '{cluster}: limits that wait for a person: {figure}.',
    advice: 'Run "kafka-headroom limits list" for the reason. Then activate the new limit, or dismiss it.',
  }),
  alert('warning', 'LimitOld', {
    condition: when('limitOld'),
    isCapacity: false,
    meaning: 'The limit is old.',
    summary: '{cluster}: its limit is {figure} old (threshold: {threshold}).',
    advice: 'Search again. Until then, utilization rests on the old limit.',
  }),
  alert('warning', 'LimitLost', {
    condition: { kind: 'limit-lost' },
    isCapacity: false,
    meaning: 'The cluster had a limit and has lost it, so no alert on its utilization can fire.',
    summary: '{cluster} has lost its limit, so its traffic is not judged.',
    advice: "Restore the runner's data folder or the limit file from a backup, import the limit, or search again.",
  }),
  alert('warning', 'StoreFailing', {
    condition: { kind: 'runner-problem', codes: ['store-unavailable'] },
    isCapacity: false,
    meaning: "A runner's database is damaged, gone, locked, or cannot be written.",
    summary: "A Kafka Headroom runner's database fails, so history and forecasts are missing and no test can run.",
    advice: "The runner's log and the page of any of its clusters name the cause and what to do.",
  }),
  alert('warning', 'ConfigNotApplied', {
    condition: { kind: 'runner-problem', codes: ['config-refused', 'restart-needed'] },
    isCapacity: false,
    meaning: 'A runner refused a changed config, token or certificate, or needs a restart for a change.',
    summary: 'A Kafka Headroom runner does not do what its config now says.',
    advice:
      'Its log and the Configuration page name the cause. Mend a refused config before you restart the runner, because it will not start with that config.',
  }),
  alert('warning', 'ReplicasApart', {
    condition: { kind: 'runner-problem', codes: ['replica-unreachable', 'replica-differs'] },
    isCapacity: false,
    meaning: 'A runner cannot reach its replica, or the two differ in config, release or clock.',
    summary: 'The Kafka Headroom runners cannot stand in for each other.',
    advice:
      'Watching goes on. The Configuration page names the runner and the cause. Bring it back, or make the two alike.',
  }),
  alert('warning', 'CertificateExpiring', {
    condition: { kind: 'runner-problem', codes: ['certificate-expiring'] },
    isCapacity: false,
    meaning: "A runner's certificate has under a tenth of its life left, and under two weeks.",
    summary: "A Kafka Headroom runner's certificate expires soon. Prometheus will then stop scraping it.",
    advice: 'Renew the files that api.tls names. The runner takes them up by itself.',
  }),
  alert('warning', 'LimitMisfit', {
    condition: { kind: 'limit-misfit' },
    isCapacity: false,
    meaning:
      'The limit has another Kafka version, acks, replication or tiering than the cluster, is contradicted by its traffic, or cannot be read.',
    summary: '{cluster}: its limit no longer fits ({reason}).',
    advice: `Utilization may be wrong or absent. ${CHECK} Then search again, or repair the limit file.`,
  }),
];
