export interface Waypoint {
  messageBytes: number;
  /** Of the lab's true limit. A search lands a few percent under that, so the page shows a little more. */
  shareOfLimit: number;
}

/** Inside the sizes that the demo searches, so that the limit is known wherever the traffic goes. */
const SMALLEST_BYTES = 150;
const LARGEST_BYTES = 8000;
const LOWEST_SHARE = 0.25;
/** Over the headroom line at 0.8, and short of `near-limit` at 0.95 even where the search lands 10% low. */
const HIGHEST_SHARE = 0.84;

/** From 0 to 1 and back, starting at 0. */
function swing(seconds: number, periodSeconds: number): number {
  return (1 - Math.cos((2 * Math.PI * seconds) / periodSeconds)) / 2;
}

/** Where the traffic is after this long. The periods share no factor, so it takes hours to repeat its path. */
export function wander(seconds: number): Waypoint {
  const across = swing(seconds + 30, 127);
  const up = swing(seconds + 10, 89) * (1 - 0.3 * swing(seconds - 35, 211));
  return {
    messageBytes: Math.round(SMALLEST_BYTES * (LARGEST_BYTES / SMALLEST_BYTES) ** across),
    shareOfLimit: LOWEST_SHARE + (HIGHEST_SHARE - LOWEST_SHARE) * up,
  };
}
