/** Estimates from histories of real brokers, held against the limit that a search found on them afterwards. */
import { formatBytesPerSecond, formatPercent } from '../../../src/core/base/units';
import type { Estimate } from '../../../src/core/capacity/estimate';
import type { Figure } from '../../bench/figures';
import { CAP_BYTES_PER_SECOND } from '../../support/staging';
import { check } from '../setup';
import { recordHandlers, type Recording, recordLink } from './record';
import { estimatesOf } from './replay';

const TOLERANCE = 0.15;
const MOST_HISTORY_SHARE = 0.6;

/** `binding` is left out where what binds cannot be seen. */
function figuresOf(name: string, estimate: Estimate, { limit }: Recording, binding?: string): Figure[] {
  const { proven, likely, atMost } = estimate.bytesPerSecond;
  const truth = limit?.bytesPerSecond ?? NaN;
  const share = (rate: number | null) => (rate === null ? 'null' : (rate / truth).toFixed(2));
  const ofLikely = [`${name}: likely ÷ limit`, `${share(likely)}, ${estimate.binding}`] as const;
  const isNear = likely !== null && Math.abs(likely / truth - 1) <= TOLERANCE && estimate.binding === binding;
  return [
    check(`${name}: proven ÷ limit`, share(proven), 'at most 1', proven !== null && proven <= truth),
    binding ? check(...ofLikely, `0.85–1.15, ${binding}`, isNear) : { name: ofLikely[0], value: ofLikely[1] },
    check(`${name}: at most ÷ limit`, share(atMost), 'at least 1', (atMost ?? Infinity) >= truth),
  ];
}

function heightOf(name: string, { evidence }: Estimate, { limit }: Recording): Figure {
  const share = (evidence.mix?.bytesPerSecond ?? NaN) / (limit?.bytesPerSecond ?? NaN);
  const value = `${formatPercent(share)} of ${formatBytesPerSecond(limit?.bytesPerSecond ?? NaN)}`;
  return check(`${name}: the history's peak`, value, 'at most 60%', share <= MOST_HISTORY_SHARE);
}

/** The two recordings follow each other without a pause, so the one scrape that ends the first is enough. */
const withOverload = ({ calm, overloaded }: Recording) => [...calm, ...overloaded.slice(1)];

async function judgeHandlers(recording: Recording): Promise<Figure[]> {
  const [calm] = await estimatesOf(recording.calm, [{}]);
  const [overloaded] = await estimatesOf(withOverload(recording), [{}]);
  return [
    heightOf('Handlers', calm!, recording),
    ...figuresOf('Handlers', calm!, recording, 'handlers'),
    ...figuresOf('Handlers, after an overload', overloaded!, recording),
  ];
}

async function judgeLink(recording: Recording): Promise<Figure[]> {
  const [seen, unseen] = await estimatesOf(recording.calm, [{ network: `${CAP_BYTES_PER_SECOND}B/s` }, {}]);
  const [overloaded] = await estimatesOf(withOverload(recording), [{}]);
  return [
    heightOf('Link', seen!, recording),
    ...figuresOf('Seen link', seen!, recording, 'network-out'),
    ...figuresOf('Unseen link', unseen!, recording),
    ...figuresOf('Unseen link, after an overload', overloaded!, recording),
  ];
}

export async function measureEstimates(): Promise<Figure[]> {
  return [...(await judgeHandlers(await recordHandlers())), ...(await judgeLink(await recordLink()))];
}
