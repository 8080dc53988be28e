import { formatBytesPerSecond, formatCount, formatPercent } from '../../src/core/base/units';
import { counted } from '../../src/core/base/words';
import type { Lab } from '../../src/lab/lab';
import type { Figure } from '../bench/figures';
import { stage } from '../support/staging';
import { type Cost, costOfJavaClients, MESSAGE_BYTES, steadyCost, type Traffic, writePayloads } from './java-clients';
import { check, search, withLab } from './setup';

const TOLERANCE = 0.15;
const CONGESTED_BUSY_RATIO = 0.8;
const UNCAPPED = { capBytesPerSecond: undefined };

function flagsOf({ payloadFile, topicConfig }: Omit<Traffic, 'messagesPerSecond'>): string {
  const settings = Object.entries(topicConfig).map((setting) => ` --topic-config ${setting.join('=')}`);
  return `--payload-file ${payloadFile}${settings.join('')}`;
}

async function costOfOurs(lab: Lab, traffic: Traffic, more = ''): Promise<Cost> {
  const rate = Math.round(traffic.messagesPerSecond * MESSAGE_BYTES);
  const { child, done } = stage(lab).start(`load staging --rate ${rate} --duration 2m ${flagsOf(traffic)}${more}`);
  try {
    const cost = await steadyCost(lab, traffic);
    if (child.exitCode !== null) {
      throw new Error(`The load ended early:\n${(await done).stderr}`);
    }
    return cost;
  } finally {
    child.kill('SIGINT');
    await done;
  }
}

const describe = ({ busyRatio, batchesPerSecond }: Cost) =>
  `${formatPercent(busyRatio)} busy, ${formatCount(batchesPerSecond)} batches/s`;

const isNear = (ratio: number) => Math.abs(ratio - 1) <= TOLERANCE;

/** Ours runs before and after, so that a machine that speeds up or slows down favors neither side. */
async function compareAt(lab: Lab, traffic: Traffic, name: string): Promise<Figure[]> {
  const [before, java, after] = [
    await costOfOurs(lab, traffic),
    await costOfJavaClients(lab, traffic),
    await costOfOurs(lab, traffic),
  ];
  const ratio = (2 * java.busyRatio) / (before.busyRatio + after.busyRatio);
  const isSameRate = [before, after].every((ours) => isNear(ours.messagesPerSecond / java.messagesPerSecond));
  const at = `${name}, ${formatBytesPerSecond((traffic.messagesPerSecond * MESSAGE_BYTES) / lab.brokers.length)} each`;
  return [
    { name: `${at}: ours`, value: `${describe(before)}; ${describe(after)}` },
    { name: `${at}: Java`, value: describe(java) },
    check(`${at}: handler time, Java ÷ ours`, ratio.toFixed(2), '0.85–1.15', isSameRate && isNear(ratio)),
  ];
}

/** Where requests make the cost: from about two messages a batch to nearly full ones. */
function measureHandlerTime(brokers: number): Promise<Figure[]> {
  return withLab({ ...UNCAPPED, brokers }, async (lab) => {
    const common = { payloadFile: await writePayloads(lab), topicConfig: {} };
    await costOfOurs(lab, { ...common, messagesPerSecond: 8000 * brokers });
    const figures = [];
    for (const messagesPerSecond of [2000 * brokers, 250 * brokers]) {
      figures.push(...(await compareAt(lab, { ...common, messagesPerSecond }, counted(brokers, 'broker'))));
    }
    return figures;
  });
}

/** One broker that compresses what it is sent, so that its one handler binds with a core to spare for the clients. */
function measureCongestion(): Promise<Figure[]> {
  return withLab({ ...UNCAPPED, brokers: 1 }, async (lab) => {
    const common = { payloadFile: await writePayloads(lab), topicConfig: { 'compression.type': 'gzip' } };
    const [point] = (await search(lab, `--sizes ${MESSAGE_BYTES} --skip-ceilings ${flagsOf(common)}`)).points;
    const isBound = point?.bound === 'measured' && point.causes?.includes('handlers-busy') === true;
    const found = point ? `${formatBytesPerSecond(point.bytesPerSecond)}, ${point.causes?.join(', ')}` : 'failed';
    const figures = [check('Our limit on one gzip broker', found, 'measured, handlers-busy', isBound)];
    for (const share of point ? [1 - TOLERANCE, 1 + TOLERANCE] : []) {
      const messagesPerSecond = share * point!.messagesPerSecond;
      const java = await costOfJavaClients(lab, { ...common, messagesPerSecond });
      const isCongested = java.busyRatio > CONGESTED_BUSY_RATIO;
      const isMet = share > 1 ? isCongested : !isCongested && java.messagesPerSecond > 0.95 * messagesPerSecond;
      figures.push(check(`Java at ${share.toFixed(2)} of it`, describe(java), share > 1 ? 'congested' : 'safe', isMet));
      if (share < 1) {
        const ours = await costOfOurs(lab, { ...common, messagesPerSecond });
        const ratio = java.busyRatio / ours.busyRatio;
        figures.push(
          check(`Handler time there, Java ÷ ours (${describe(ours)})`, ratio.toFixed(2), '0.85–1.15', isNear(ratio)),
        );
      }
    }
    return figures;
  });
}

export async function measureClients(): Promise<Figure[]> {
  return [...(await measureHandlerTime(1)), ...(await measureHandlerTime(3)), ...(await measureCongestion())];
}
