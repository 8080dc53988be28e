/** What the command and the page both say of a plan. */
import { formatBytes, formatPercent } from '../../base/units';
import { listNames } from '../../base/words';
import { type ResourceName, RESOURCES } from '../../capacity/resources';
import type { Sizing } from './answer';

/** Within a sentence: "disk space", "CPU". */
export const nameResource = (kind: ResourceName) =>
  RESOURCES[kind].label.replace(/^\w(?=[a-z])/, (letter) => letter.toLowerCase());

const price = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });

/** It is in the user's own currency, so it has no sign. */
export const formatCost = (perMonth: number) => `${price.format(perMonth)} a month`;

export function describeCost({ costPerMonth, currentCostPerMonth: now }: Sizing): string | null {
  const change = now !== null && now !== costPerMonth ? `, against ${price.format(now)} now` : '';
  return costPerMonth === null ? null : formatCost(costPerMonth) + change;
}

export function describeStorage({ storageBytes, storageBytesPerBroker }: Sizing): string | null {
  return storageBytes === null || storageBytesPerBroker === null
    ? null
    : `${formatBytes(storageBytes)} with replicas, ${formatBytes(storageBytesPerBroker)} a broker`;
}

export const formatLeft = (leftRatio: number) =>
  leftRatio < 0 ? `${formatPercent(-leftRatio)} over` : formatPercent(leftRatio);

/** All of them, where `listNames` would cut the list short. */
export const listResources = (names: readonly ResourceName[]) => listNames(names.map(nameResource), 0);
