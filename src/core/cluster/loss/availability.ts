/** Whether every partition, and the controllers' quorum, can do without the brokers that go. */
import { maxBy } from '../../base/statistics';
import { counted, listNames } from '../../base/words';
import { type ClusterFigures, metadataOf } from '../conditions/figures';
import { spokenName } from '../../capacity/use-words';
import { configuredId } from '../evidence/broker-names';
import { describeDisk } from '../disks/words';
import type { Evaluation, Unavailable } from '../model/evaluate';
import { type ClusterModel, labelOf, nameOf } from '../model/model';
import { describeCatchUp } from '../recovery/words';
import { mayGoOffline, type WatchSettings } from '../evidence/settings';
import { doubt, refusal, type LossProblem, type UnavailablePartitions } from './answer';
import { type Standing } from './standing';

const MOST_EXAMPLES = 10;

/** With ZooKeeper, Kafka itself leaves up to this share of a broker's leaders where they are. */
const MOST_LEADERS_AWAY = 0.1;

/** A survivor whose disk may be full within this time could stop before a restarted broker is back. */
const RESTART_SECONDS = 900;

const EFFECTS = {
  offline: { code: 'partitions-offline', verdict: 'no', what: 'offline' },
  underMinIsr: { code: 'under-min-isr', verdict: 'no', what: 'under the minimum ISR' },
  unknown: {
    code: 'min-isr-unknown',
    verdict: 'unknown',
    what: 'a replica short, and min.insync.replicas cannot be read',
  },
  reassigning: {
    code: 'reassigning',
    verdict: 'unknown',
    what: 'relying on a replica that a reassignment is still adding or removing',
  },
} as const;

export function judgePartitions({ unavailable, model }: Evaluation, settings: WatchSettings) {
  const objections: LossProblem[] = [];
  if (!unavailable || !model.partitions) {
    return { partitions: null, objections };
  }
  const { all } = model.partitions;
  const partitions: UnavailablePartitions = { offline: 0, underMinIsr: 0, unknown: 0, examples: [] };
  for (const kind of Object.keys(EFFECTS) as Array<keyof Unavailable>) {
    const { code, verdict, what } = EFFECTS[kind];
    const indexes = unavailable[kind].filter((index) => !mayGoOffline(settings, all[index]!.topic));
    const names = indexes.slice(0, MOST_EXAMPLES).map((index) => `${all[index]!.topic}-${all[index]!.partition}`);
    partitions[kind === 'reassigning' ? 'unknown' : kind] += indexes.length;
    partitions.examples = [...partitions.examples, ...names].slice(0, MOST_EXAMPLES);
    if (indexes.length > 0) {
      objections.push({
        code,
        verdict,
        message: `That would leave ${counted(indexes.length, 'partition')} ${what}: ${listNames(names, indexes.length)}.`,
      });
    }
  }
  return { partitions, objections };
}

export const majorityOf = (voters: number) => Math.floor(voters / 2) + 1;

/** No quorum is exempt: a lone controller, or one of two, takes the majority with it. */
export function judgeQuorum({ quorum }: ClusterModel): LossProblem[] {
  const voters = quorum?.voters ?? [];
  const [left, majority] = [voters.filter(({ isCaughtUp }) => isCaughtUp).length, majorityOf(voters.length)];
  const message = `The controllers would lose their majority: ${left} of ${voters.length} would be running and caught up, and it takes ${majority}.`;
  return quorum && left < majority ? [{ code: 'quorum-lost', verdict: 'no', message }] : [];
}

/** The survivors that cannot be counted on, for load or for availability. */
export function unsettledSurvivors(
  { brokers }: ClusterModel,
  figures: ClusterFigures,
  { lagging }: Standing,
): LossProblem[] {
  const mute = new Set(metadataOf(figures)?.brokers.flatMap(({ id, answers }) => (answers ? [] : id)));
  const silent = brokers.filter(({ id }) => mute.has(id ?? -1)).map(nameOf);
  const behind = brokers.filter(({ key }) => lagging.has(key)).map(nameOf);
  const progress = figures.recovery.catchingUp.slice(0, 1).map(describeCatchUp);
  const filling = figures.disks.find(
    ({ broker, secondsToFull }) =>
      (secondsToFull ?? Infinity) < RESTART_SECONDS && brokers.some((each) => labelOf(each) === broker),
  );
  return [
    filling !== undefined && doubt({ code: 'disk-full-soon', message: describeDisk(filling) }),
    silent.length > 0 &&
      doubt({
        code: 'broker-unreachable',
        message: `There is no answer from ${listNames(silent)}, which Kafka still lists. It may have just crashed.`,
      }),
    behind.length > 0 &&
      doubt({
        code: 'catching-up',
        message: [
          `Replicas on ${listNames(behind)} are still catching up, so traffic has not settled.`,
          ...progress,
        ].join(' '),
      }),
  ].filter((objection) => objection !== false);
}

/** The ids of the brokers that hold replicas, and that Kafka does not list as running. */
export function idsOfBrokersDown({ evaluation: { model }, settings }: ClusterFigures): number[] {
  const { all = [], incomplete = [], hostedBy } = model.partitions ?? {};
  const needed = incomplete.map((index) => all[index]!).filter(({ topic }) => !mayGoOffline(settings, topic));
  const down = needed.flatMap(({ replicas }) => replicas.filter((id) => !hostedBy?.has(id)));
  return [...new Set(down)].sort((a, b) => a - b);
}

/** A broker that is down has no metrics to match. The config tells its name, and so does being the only one down. */
export function nameBrokerDown(figures: ClusterFigures, id: number): string {
  const names = figures.brokers.filter(({ presence }) => presence === 'down').map(({ name }) => name);
  const configured = names.find((name) => configuredId(figures.settings.brokerIds, name) === id);
  const isOnlyOne = names.length === 1 && idsOfBrokersDown(figures).length === 1;
  const only = isOnlyOne && configuredId(figures.settings.brokerIds, names[0]!) === undefined ? names[0] : undefined;
  return spokenName(configured ?? only ?? String(id));
}

/** A rolling restart goes on only once the last broker is back, unless that is the one to go. */
export function findBrokersDown(figures: ClusterFigures, chosen: readonly string[]): LossProblem[] {
  const down = idsOfBrokersDown(figures).filter((id) => !chosen.includes(String(id)));
  const names = listNames(down.map((id) => nameBrokerDown(figures, id)));
  const message = `${names} ${down.length > 1 ? 'are' : 'is'} still down. If that is for good, reassign the replicas, or ask without waiting.`;
  return down.length > 0 ? [refusal({ code: 'broker-down', message })] : [];
}

/**
 * The brokers that have not got their leaders back, by key. Only the one that was restarted last counts, or each where
 * the metrics do not tell which that is.
 */
export function findLeadersAway({
  brokers: readings,
  evaluation: { model },
}: ClusterFigures): Map<string, LossProblem> {
  const started = readings.flatMap(({ name, summary }) =>
    summary ? { name, seconds: summary.read('processStartSeconds') } : [],
  );
  const last = started.every(({ seconds }) => seconds) ? maxBy(started, ({ seconds }) => seconds!) : undefined;
  const { all = [], hostedBy } = model.partitions ?? {};
  const away = new Map<string, LossProblem>();
  for (const broker of model.brokers.filter(({ metrics }) => !last || metrics.includes(last.name))) {
    const own = (hostedBy?.get(broker.id!) ?? [])
      .map((index) => all[index]!)
      .filter(({ replicas }) => replicas[0] === broker.id);
    const led = own.filter(({ leader }) => leader === broker.id).length;
    if (own.length - led > own.length * MOST_LEADERS_AWAY) {
      const message = `${nameOf(broker)} leads ${led} of the ${counted(own.length, 'partition')} that prefer it. Kafka moves them back every five minutes by default, and kafka-leader-election does it at once.`;
      away.set(broker.key, refusal({ code: 'leaders-not-back', message }));
    }
  }
  return away;
}
