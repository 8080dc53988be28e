/** How many batches producers send at a rate of bytes. They level off as they fill, and most of a request's cost with them. */
import { maxBy } from '../../base/statistics';
import { type Hour, steadySince } from './changes';
import { Curves, levelingOff } from './curves';
import { GRID } from './grid';
import type { Past } from './past';

/** The Java producer's default `batch.size`. */
const FULL_BATCH_BYTES = 16_384;
/** A batch is sent when the next message does not fit, so full ones are a little smaller. */
const FULL_RATIO = 0.75;

const BENDS = [...[0.1, 0.2, 0.35, 0.6, 1, 1.7, 3, 6].flatMap(levelingOff), Math.sqrt];

/** Batches a second at each rate of the grid. Where they are not exported, messages stand in for them. */
export interface Batches {
  /** They are not full yet, so their number may stop growing. */
  hasRoom: boolean;
  fewest: number[];
  likely: number[];
  most: number[];
}

/** Only the hours since producers last changed their batching count. */
export function learnBatches({ history, reader, mix }: Past, hours: readonly Hour[], topRate: number): Batches {
  const since = steadySince(
    history,
    hours,
    ({ flows }) => flows.batches,
    () => [],
  );
  const observations = hours
    .filter(({ step, flows }) => step >= since && flows.batches > 0 && flows.bytes > 0)
    .map(({ flows }) => ({ ...placeAt(flows.bytes / topRate), value: flows.batches }));
  const curves = observations.length > 2 ? Curves.fit(observations, BENDS) : null;
  const perByte = reader.exported.batches ? mix.batches : mix.messages;
  const guess = (side: -1 | 0 | 1) => (multiple: number) =>
    !curves
      ? multiple * topRate * perByte
      : side
        ? curves.edge(placeAt(multiple), side)
        : curves.likely(placeAt(multiple));

  const seen = maxBy(observations, ({ traffic }) => traffic)?.traffic ?? 1;
  const atTop = guess(0)(seen);
  const batchBytes = (seen * topRate) / atTop;
  const hasRoom = batchBytes < FULL_RATIO * FULL_BATCH_BYTES;
  const whenFull = (multiple: number) => (multiple * topRate) / FULL_BATCH_BYTES;
  // Batches that are larger already show that the producers have another size.
  const likely = GRID.map((each) => Math.max(guess(0)(each), batchBytes < FULL_BATCH_BYTES ? whenFull(each) : 0));
  // While batches have room, their number may stop growing at any rate, without a sign beforehand.
  const ifTheyFill = (each: number) => (each > seen && hasRoom ? Math.max(atTop, whenFull(each)) : Infinity);
  return {
    hasRoom,
    fewest: GRID.map((each) => Math.min(Math.max(guess(-1)(each), each > seen ? atTop : 0), ifTheyFill(each))),
    likely,
    // They never grow faster than the bytes.
    most: GRID.map((each, index) =>
      Math.max(Math.min(guess(1)(each), guess(1)(seen) * Math.max(1, each / seen)), likely[index]!),
    ),
  };
}

const placeAt = (traffic: number) => ({ traffic, terms: [1, traffic] });
