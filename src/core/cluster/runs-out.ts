/** When a cluster runs out of room, from its present, its disks and its forecast together. */
import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { minBy } from '../base/statistics';
import { formatSeconds } from '../base/units';
import { capitalized } from '../base/words';
import { alertingOf, resourceNameSchema } from '../capacity/ratio';
import { RESOURCES, type ResourceName } from '../capacity/resources';
import { headroomRatio } from '../capacity/utilization';
import type { Judgment } from './judge';

export const runsOutSchema = outputObject({ id: 'RunsOut' }, () => ({
  resource: resourceNameSchema.nullable().describe('Null with `not-in-sight`.'),
  event: z
    .enum(['full', 'over-line', 'peaks-over-line', 'not-in-sight'])
    .describe('A resource is full, is over the headroom line, or is over that line at its daily peaks.'),
  inSeconds: z.number().nullable().describe('0 if that is so already. Null with `not-in-sight`.'),
  isFirm: z.boolean().describe('False for a forecast, and for a figure that may be off.'),
}));
export type RunsOut = z.infer<typeof runsOutSchema>;

/** What is short now, or else whatever comes first. Null if the future is not known. */
export function runsOutOf({
  uses: [binding],
  disks: [disk],
  utilization,
  outlook,
  settings,
}: Judgment): RunsOut | null {
  const filling: RunsOut[] =
    disk?.outcome === 'fills'
      ? [{ resource: 'disk-space', event: 'full', inSeconds: disk.secondsToFull, isFirm: disk.isFirm }]
      : [];
  if (binding && (binding.fullWithin || binding.value > headroomRatio(settings.thresholds))) {
    const event = binding.value >= 1 && alertingOf(binding) !== 'hint' ? 'full' : 'over-line';
    const now: RunsOut = { resource: binding.kind, event, inSeconds: 0, isFirm: binding.soft.length === 0 };
    return (event !== 'full' && binding.kind === 'disk-space' && filling[0]) || now;
  }
  const inSeconds = outlook?.outcome === 'reached' ? 0 : (outlook?.likelySeconds ?? null);
  const crossing: RunsOut[] =
    outlook?.resource && inSeconds !== null
      ? [{ resource: outlook.resource, event: 'peaks-over-line', inSeconds, isFirm: false }]
      : [];
  // A disk's own date says more than the date of its line.
  const isOfDisk = crossing[0]?.resource === 'disk-space' && filling.length > 0;
  const first = minBy([...filling, ...(isOfDisk ? [] : crossing)], (each) => each.inSeconds!);
  const isCalm = utilization && outlook?.outcome === 'no-crossing';
  return first ?? (isCalm ? { resource: null, event: 'not-in-sight', inSeconds: null, isFirm: false } : null);
}

/** "Full in 3 h". The resource is named only if it is not the one that it stands `beside`. */
export function describeRunsOut({ resource, event, inSeconds, isFirm }: RunsOut, beside?: ResourceName): string {
  const when = inSeconds ? `in ${isFirm ? '' : 'about '}${formatSeconds(inSeconds)}` : 'now';
  const words = {
    full: `${isFirm || inSeconds ? 'full' : 'may be full'} ${when}`,
    'over-line': 'past the headroom line now',
    'peaks-over-line': inSeconds ? `reaches the headroom line ${when}` : 'past the headroom line at its peaks',
    'not-in-sight': 'no shortage in sight',
  }[event];
  return resource && resource !== beside ? `${RESOURCES[resource].label}: ${words}` : capitalized(words);
}
