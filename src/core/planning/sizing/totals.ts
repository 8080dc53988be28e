/** What all of a cluster's brokers carry together: now, at a day's peak, or for some traffic that is planned. */
import { sum } from '../../base/statistics';
import { type Load, type LoadMeasure, loadOf, MEASURES, type Movement } from '../../capacity/load';
import type { Judgment } from '../../cluster/judge';
import { isRunning } from '../../cluster/evidence/reading';
import type { DailyPeak } from '../peaks/peak';

/** Shares of time. A busy disk's is one too, though it stays where it is when a broker goes. */
export const TIMES = MEASURES.flatMap(({ measure, growsWithTraffic }) =>
  growsWithTraffic || measure === 'diskBusyRatio' ? measure : [],
);

/** Whether it is there at any traffic: the data on disk, the replicas and the connections. */
export const isStock = (movement: Movement) => movement === 'size' || movement === 'replicas' || movement === 'spreads';

/** A part that is unknown counts as nothing where another is known, so the sum is a lower bound there. */
export function addLoads(...loads: Load[]): Load {
  return loadOf((measure) => {
    const known = loads.flatMap((load) => load[measure] ?? []);
    return known.length > 0 ? sum(known) : null;
  });
}

export const scaleLoad = (load: Load, factor: number): Load => loadOf((measure) => (load[measure] ?? NaN) * factor);

/** Each byte is stored by every replica, and leaves its leader for each follower. `reads` are the bytes to consumers. */
export function loadOfBytes(bytesIn: number, replicationFactor: number, reads: number | undefined): Load {
  const [written, copied] = [bytesIn * replicationFactor, bytesIn * (replicationFactor - 1)];
  return {
    ...{ bytesIn, bytesOut: reads, replicationBytesOut: copied },
    ...{ linkBytesIn: written, diskIoBytes: written },
    ...{ linkBytesToConsumers: reads, linkBytesToFollowers: copied, linkBytesToOthers: 0 },
  };
}

/** A broker that lacks a measure counts as the mean of the others. One that is down still has its replicas. */
export function totalNow({ brokers, evaluation }: Judgment): Load {
  const running = brokers.filter(isRunning).map(({ load }) => load);
  // What only Kafka tells of a broker is in the model even where its metrics are not matched to it.
  const listed = evaluation.model.brokers.map(({ load }) => load.most);
  const meanOf = (loads: Load[], measure: LoadMeasure) => {
    const known = loads.flatMap((load) => load[measure] ?? []);
    return known.length > 0 ? sum(known) / known.length : undefined;
  };
  return loadOf((measure, movement) => {
    const stays = movement === 'size' || movement === 'replicas';
    const count = Math.max(stays ? brokers.length : running.length, listed.length);
    return (meanOf(running, measure) ?? meanOf(listed, measure) ?? NaN) * count;
  });
}

/** Followers fetch a little later, and a replica may be catching up, so the quotient is held between these bounds. */
export function replicationFactorIn({ bytesIn, replicationBytesOut }: Load, most: number): number | undefined {
  return bytesIn && replicationBytesOut !== undefined ? Math.min(1 + replicationBytesOut / bytesIn, most) : undefined;
}

/**
 * A day's peak in every measure. A peak may lack some, as one that is older than the measure does. They are then worked
 * out from its traffic, and what the present shows beyond its own traffic comes on top. Time is left to the caller.
 */
export function totalAtPeak({ traffic, load = {} }: DailyPeak, now: Load, replicationFactor: number): Load {
  const { bytesPerSecond: bytesIn, messagesPerSecond: messagesIn, bytesOutPerSecond, batchesPerSecond } = traffic;
  const readsPerByte = now.bytesIn ? (now.bytesOut ?? NaN) / now.bytesIn : NaN;
  const reads =
    bytesOutPerSecond === null
      ? readsPerByte * bytesIn
      : Math.max(0, bytesOutPerSecond - bytesIn * (replicationFactor - 1));
  const derived: Load = { ...loadOfBytes(bytesIn, replicationFactor, reads), batchesIn: batchesPerSecond ?? undefined };
  if (bytesOutPerSecond !== null) {
    derived.replicationBytesOut = derived.linkBytesToFollowers = bytesOutPerSecond - reads;
  }
  const explained = loadOfBytes(now.bytesIn ?? 0, replicationFactor, now.bytesOut);
  const total = loadOf((measure, movement) => {
    if (isStock(movement)) {
      return Math.max(load[measure] ?? -1, now[measure] ?? -1);
    }
    const isOfHost = movement === 'writes' || movement === 'stays';
    const beyond = isOfHost ? Math.max(0, (now[measure] ?? 0) - (explained[measure] ?? 0)) : 0;
    return load[measure] ?? (derived[measure] ?? NaN) + beyond;
  });
  // The boundary is held against messages and bytes of one moment.
  return { ...total, bytesIn, messagesIn };
}
