/** How scripted traffic moves with the time. Each is a function of the time alone, so the past and the present agree. */
import { clamp } from '../../../core/base/statistics';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/base/units';

/** From −1 to 1, and always the same for the same numbers. */
export function jitter(seed: number, step: number): number {
  const scrambled = Math.sin(seed * 12.9898 + step * 78.233) * 43_758.5453;
  return 2 * (scrambled - Math.floor(scrambled)) - 1;
}

/** From −1 to 1, turning every `periodMs`. */
export function drift(seed: number, atMs: number, periodMs: number): number {
  const step = Math.floor(atMs / periodMs);
  const way = atMs / periodMs - step;
  return (1 - way) * jitter(seed, step) + way * jitter(seed, step + 1);
}

const PEAK_HOUR = 14;
const WEEKEND_DIP = 0.2;
/** By the clock of whoever looks. It is read once, since a change of the clocks would be a step in the traffic. */
const ZONE_MS = -new Date().getTimezoneOffset() * MINUTE_MS;

/** About 1 on a weekday's afternoon, and `trough` at night. */
export function weekly(seed: number, atMs: number, trough: number): number {
  const days = (atMs + ZONE_MS - (PEAK_HOUR - 12) * HOUR_MS) / DAY_MS;
  // Day 0 was a Thursday. Days change at the trough, so a weekend begins without a step.
  const isWeekend = [2, 3].includes(Math.floor(days) % 7);
  const height = (1 - trough) * (isWeekend ? 1 - WEEKEND_DIP : 1) * (1 + 0.02 * jitter(seed, Math.floor(days)));
  const noise = 1 + 0.015 * drift(seed, atMs, 11 * MINUTE_MS) + 0.01 * drift(seed + 1, atMs, 40_000);
  return (trough + height * Math.sin(Math.PI * days) ** 2) * noise;
}

/**
 * Three clusters take turns at having an incident, so one is going on however long the demo runs. A single one that
 * never ended would become the usual traffic. With turns of this length, no cluster has had its incident at the same
 * time of day on most days of any week.
 */
const TURNS = 3;
const TURN_MS = 20 * HOUR_MS;
/** How old the first is when the demo starts, and each later one when the one before it ends. */
const HEAD_START_MS = 25 * MINUTE_MS;
/** As a release reaches one instance after another. */
const RAMP_MS = 6 * MINUTE_MS;

/** From 0 to 1: how far the incident of this turn has come, so long after the demo's start. */
export function incidentShare(turn: number, sinceStartMs: number): number {
  const sinceFirstMs = sinceStartMs + HEAD_START_MS - turn * TURN_MS;
  const ageMs = sinceFirstMs % (TURNS * TURN_MS);
  return clamp(Math.min(ageMs, TURN_MS + HEAD_START_MS - ageMs) / RAMP_MS, 0, 1);
}
