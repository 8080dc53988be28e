/** Cruise Control's capacity file, from what is measured, seen and typed of a cluster's brokers. */
import { z } from 'zod';
import { Failure } from '../base/failure';
import { outputObject } from '../base/output-schema';
import { minBy, sum } from '../base/statistics';
import { formatBytes } from '../base/units';
import { listNames } from '../base/words';
import { boundaryAt } from '../capacity/boundary';
import { type BrokerResources, resourcesOf } from '../capacity/broker-resources';
import type { BrokerFacts } from '../capacity/hardware';
import type { Limit } from '../capacity/limit';
import { messageBytesOf, metadataOf } from '../cluster/conditions/figures';
import type { Judgment } from '../cluster/judge';
import { nameOf } from '../cluster/model/model';

/** Its manual says MB and KB, and its code divides by these. */
const [MIB, KIB] = [1024 ** 2, 1024];
const DEFAULT_BROKER_ID = '-1';
/** For a cluster that has no traffic to tell its own. */
const ASSUMED_MESSAGE_BYTES = 1000;

export const capacityFileSchema = outputObject(
  { id: 'CruiseControlCapacities', description: "Cruise Control's capacity file." },
  () => ({
    brokerCapacities: z.array(
      z.object({
        brokerId: z.string().describe('-1 is for any broker that is not listed.'),
        capacity: z.object({
          DISK: z.union([z.string(), z.record(z.string(), z.string())]).describe('MiB, in all or by log directory.'),
          CPU: z.union([z.string(), z.object({ 'num.cores': z.string() })]).describe('Percent, or cores.'),
          NW_IN: z.string().describe('KiB a second, with replication.'),
          NW_OUT: z.string().describe('KiB a second, with replication.'),
        }),
        doc: z.string().describe('Where each figure comes from.'),
      }),
    ),
  }),
);
export type CapacityFile = z.infer<typeof capacityFileSchema>;

interface Figure {
  value: number;
  from: string;
  /** The brokers carried this much, and may carry more. */
  isAtLeast?: boolean;
}

const FIGURE_NAMES = ['DISK', 'NW_IN', 'NW_OUT'] as const;
type Figures = Record<(typeof FIGURE_NAMES)[number], Figure | undefined>;

interface Entry extends Figures {
  id: number | null;
  name: string;
  cores: number | undefined;
  /** Where Kafka names several. */
  bytesByLogDir?: Record<string, number>;
}

const smallest = (figures: ReadonlyArray<Figure | undefined>) =>
  minBy(
    figures.filter((figure) => figure !== undefined),
    ({ value }) => value,
  );

/** That which was tested. A limit that does not say was typed in for this cluster, and so for its factor. */
function replicationFactorOf({ settings, evaluation, brokers }: Judgment, limit: Limit): number | undefined {
  const total = (measure: 'bytesIn' | 'replicationBytesOut') => sum(brokers.map(({ load }) => load[measure] ?? NaN));
  const byRates = Math.round(1 + total('replicationBytesOut') / total('bytesIn'));
  return (
    limit.workload?.replicationFactor ??
    evaluation.model.partitions?.replicationFactor?.least ??
    settings.setup.replicationFactor ??
    (Number.isFinite(byRates) ? byRates : undefined)
  );
}

/** A limit counts what producers send. Cruise Control adds what a broker copies, so each byte comes in once per replica. */
function ofLimit(judgment: Judgment, limit: Limit | null): Partial<Figures> {
  if (!limit) {
    return {};
  }
  const messageBytes = messageBytesOf(judgment.traffic) ?? ASSUMED_MESSAGE_BYTES;
  const { bytesPerSecond, soft } = boundaryAt(limit.points, messageBytes);
  const [factor, groups] = [replicationFactorOf(judgment, limit), limit.workload?.consumerGroups];
  const times = (copies: number, isAtLeast: boolean): Figure | undefined =>
    copies > 0
      ? {
          value: bytesPerSecond * copies,
          from: `${Number(copies.toFixed(2))} × the limit for messages of ${formatBytes(messageBytes)}`,
          isAtLeast,
        }
      : undefined;
  const ceiling = limit.ceilings?.bytesOut;
  return {
    NW_IN: times(factor ?? NaN, soft.includes('at-least')),
    NW_OUT: ceiling
      ? { value: ceiling.perSecond, from: "the limit's ceiling on bytes out", isAtLeast: ceiling.bound === 'at-least' }
      : times((factor ?? NaN) - 1 + (groups ?? NaN), true),
  };
}

function entryOf(
  identity: Pick<Entry, 'id' | 'name'>,
  { capacities, volumes }: Omit<BrokerResources, 'load'>,
  measured: Partial<Figures>,
  ofKafka?: BrokerFacts,
): Entry {
  const { networkBytesPerSecond: card, diskBytes } = capacities;
  // A burst, or the moment at which a cloud held packets back, is not what a link sustains.
  const link =
    card && !card.mayBeBurst && card.origin !== 'throttled'
      ? {
          value: card.value / (card.sharedBy ?? 1),
          from: card.origin === 'typed' ? 'hardware.network' : "the card's speed",
        }
      : undefined;
  const network = (figure: Figure | undefined) => (figure?.isAtLeast ? (link ?? figure) : smallest([link, figure]));
  const logDirs = (ofKafka?.volumes ?? []).flatMap(({ paths, totalBytes }) =>
    paths.map((path) => [path, totalBytes / paths.length] as const),
  );
  return {
    ...identity,
    DISK:
      volumes.length > 0
        ? { value: sum(volumes.map(({ totalBytes }) => totalBytes)), from: 'the size of the log volumes' }
        : diskBytes && { value: diskBytes.value, from: 'hardware.disk' },
    NW_IN: network(measured.NW_IN),
    NW_OUT: network(measured.NW_OUT),
    cores: capacities.cores?.value,
    bytesByLogDir: logDirs.length > 1 ? Object.fromEntries(logDirs) : undefined,
  };
}

function entriesOf(judgment: Judgment, limit: Limit | null): Entry[] {
  const { hardware } = judgment.settings;
  const measured = ofLimit(judgment, limit);
  const entries = judgment.evaluation.model.brokers.map((broker) => {
    const ofKafka = metadataOf(judgment)?.brokers.find(({ id }) => id === broker.id)?.facts;
    return entryOf({ id: broker.id, name: nameOf(broker) }, broker, measured, ofKafka);
  });
  const typed = resourcesOf(() => null, [], hardware);
  return entries.length > 0 ? entries : [entryOf({ id: null, name: 'the brokers' }, typed, measured)];
}

const REMEDIES = {
  DISK: 'Set hardware.disk, or bootstrap so that Kafka tells the size.',
  NW_IN: "Set hardware.network to the link's sustained rate, or search for a limit.",
  NW_OUT: "Set hardware.network to the link's sustained rate, or search for a limit with its ceilings.",
};

/** Cruise Control would plan moves by a figure that was made up, so there is no file unless all of them are known. */
function assertKnown(entries: readonly Entry[], { failures, problems }: Judgment): void {
  const gaps = FIGURE_NAMES.flatMap((figure) => {
    const lacking = entries.filter((entry) => !entry[figure]).map(({ name }) => name);
    return lacking.length > 0 ? `${figure} is not known for ${listNames(lacking)}. ${REMEDIES[figure]}` : [];
  });
  if (gaps.length > 0) {
    const unread = [...failures, ...problems.filter(({ code }) => code === 'hosts-unread')];
    throw new Failure('capacity-unknown', [...gaps, ...unread.map(({ message }) => message)].join(' '));
  }
}

/** The default is the smallest of each figure. Brokers whose ids are known get their own too. */
export function capacityFileOf(judgment: Judgment, limit = judgment.limit): CapacityFile {
  const entries = entriesOf(judgment, limit);
  assertKnown(entries, judgment);
  // Cruise Control takes cores for all brokers or for none. 100 is all of a broker's CPU, however many cores that is.
  const hasCores = entries.every(({ cores }) => cores !== undefined);
  const least = (figure: keyof Figures) => smallest(entries.map((entry) => entry[figure]));
  const fallback: Entry = {
    ...minBy(entries, ({ DISK }) => DISK!.value)!,
    ...{ id: null, NW_IN: least('NW_IN'), NW_OUT: least('NW_OUT') },
    cores: Math.min(...entries.map(({ cores }) => cores ?? NaN)),
  };
  const whole = (value: number, unit: number) => String(Math.floor(value / unit));
  const write = (entry: Entry) => {
    const { id, DISK, NW_IN, NW_OUT, cores, bytesByLogDir } = entry;
    const byLogDir = Object.entries(bytesByLogDir ?? {}).map(([path, bytes]) => [path, whole(bytes, MIB)] as const);
    const sources = FIGURE_NAMES.map(
      (figure) => `${figure} is ${entry[figure]!.from}${entry[figure]!.isAtLeast ? ', and may be more' : ''}.`,
    );
    const scope = id === null && entries.length > 1 ? [`The least of ${entries.length} brokers.`] : [];
    return {
      brokerId: id === null ? DEFAULT_BROKER_ID : String(id),
      capacity: {
        DISK: byLogDir.length > 0 ? Object.fromEntries(byLogDir) : whole(DISK!.value, MIB),
        CPU: hasCores ? { 'num.cores': String(Number(cores!.toFixed(2))) } : '100',
        NW_IN: whole(NW_IN!.value, KIB),
        NW_OUT: whole(NW_OUT!.value, KIB),
      },
      doc: [...scope, 'In MiB and KiB/s.', ...sources].join(' '),
    };
  };
  return { brokerCapacities: [fallback, ...entries.filter(({ id }) => id !== null)].map(write) };
}
