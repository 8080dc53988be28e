import { HOUR_MS } from '../../base/units';
import { type ClusterHistory, PRESENCE } from '../../capacity/history/cluster-history';
import type { FlowReader, Flows } from './flows';
import type { Marks } from './marks';
import type { RatioReader } from './ratios';

/** Traffic is flat if its quietest hours are at this share of its busiest, or over. */
export const FLAT_RATIO = 0.8;

/** The part of a history that counts, with what every step of the estimate needs to know of it. */
export interface Past {
  history: ClusterHistory;
  reader: FlowReader;
  ratios: RatioReader;
  marks: Marks;
  /** The first step since the brokers last changed. */
  since: number;
  /** Each flow for one byte in. */
  mix: Flows;
}

/** While a broker is down, leaders feed one follower fewer. Where that is not exported, such a time cannot be weighed. */
export const isWeighable = ({ history, reader, marks }: Past, step: number) =>
  reader.exported.toFollowers ||
  !marks.isDisturbed[step] ||
  !history.brokers.some(({ presence }) => presence[step] === PRESENCE.down);

/**
 * A step is a mean, so a burst raises the steps at both of its ends. One that is under an hour can touch one step more
 * than an hour has, and so never this many.
 */
export const stepsOverAnHour = ({ stepMs }: ClusterHistory) => Math.ceil(HOUR_MS / stepMs) + 2;

/** From `from` up to, and without, `to`. */
export const stepsBetween = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
