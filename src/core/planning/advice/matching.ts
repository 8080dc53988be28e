/** A move needs to know whose load it moves. Judging takes the worst case where it does not, which would misplace it. */
import type { Problem } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { listNames } from '../../base/words';
import { metadataOf } from '../../cluster/conditions/figures';
import type { Judgment } from '../../cluster/judge';
import { buildModel } from '../../cluster/model/build';
import { evaluate, type Evaluation } from '../../cluster/model/evaluate';
import { messagesByLeader } from '../../cluster/model/partition-shares';
import { OF_LEADERS } from './search/weights';

/** Message rates within this factor could be either broker's. */
const ALIKE_FACTOR = 1.1;
/** Mixing up two brokers does no harm if their ratios differ by less. */
const HARMLESS_RATIO = 0.1;

export interface Matched {
  evaluation: Evaluation;
  /** False if a move could be taken off the wrong broker. */
  isSure: boolean;
  problem: Problem | null;
}

/** Pairs the brokers that no name tells apart with their metrics, by the order of their message rates. */
export function* matchByRates(judgment: Judgment): Steps<Matched> {
  const { evaluation, settings } = judgment;
  const { model } = evaluation;
  const open = model.brokers.filter(({ metrics }) => metrics.length > 1);
  if (open.length === 0 || !model.partitions) {
    return { evaluation, isSure: true, problem: null };
  }
  const byOffsets = yield* messagesByLeader(model.partitions.all, 0);
  const isTaken = (name: string) => model.brokers.some(({ metrics }) => metrics.length === 1 && metrics[0] === name);
  const readings = judgment.brokers
    .filter(({ name }) => !isTaken(name) && open.some(({ metrics }) => metrics.includes(name)))
    .map((reading) => ({ ...reading, rate: reading.load.messagesIn ?? NaN }))
    .sort((a, b) => a.rate - b.rate);
  const ids = open.map(({ id }) => id!).sort((a, b) => (byOffsets.get(a) ?? 0) - (byOffsets.get(b) ?? 0));
  const mayBeSwapped = (one: (typeof readings)[number], next: typeof one) =>
    !(next.rate > ALIKE_FACTOR * one.rate) &&
    one.ratios.some(({ kind, value }) => {
      const other = next.ratios.find((ratio) => ratio.kind === kind)?.value ?? value;
      return OF_LEADERS.includes(kind) && Math.abs(value - other) > HARMLESS_RATIO;
    });
  const isSure =
    readings.length === ids.length &&
    readings.every(({ rate }) => rate >= 0) &&
    model.partitions.all.some(({ messagesPerSecond }) => messagesPerSecond !== null) &&
    !readings.some((next, at) => at > 0 && mayBeSwapped(readings[at - 1]!, next));
  const names = listNames(readings.map(({ name }) => name));
  const code = 'brokers-unmatched';
  if (!isSure) {
    const message = `It is not known which brokers ${names} are, so no move is advised. Set brokerIds in the config.`;
    return { evaluation, isSure, problem: { code, message } };
  }
  const brokerIds = { ...settings.brokerIds, ...Object.fromEntries(readings.map(({ name }, at) => [name, ids[at]!])) };
  const matched = yield* buildModel(judgment, metadataOf(judgment), model, { ...settings, brokerIds });
  const message = `${names} were matched to their broker ids by their message rates. To be sure, set brokerIds in the config.`;
  return { evaluation: evaluate(matched), isSure, problem: { code, message } };
}
