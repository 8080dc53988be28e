import type { Command } from 'commander';
import { Failure, UsageError } from '../../../core/base/failure';
import { type Limit, withoutTrials } from '../../../core/capacity/limit';
import { whyImplausible } from '../../../core/capacity/plausibility';
import { awaitsAcceptance } from '../../../core/capacity/utilization';
import { describePending } from '../../../core/capacity/words';
import { formatBytes, formatBytesPerSecond } from '../../../core/base/units';
import { capacityFileOf } from '../../../core/planning/cruise-control';
import type { StoredLimit } from '../../store/limits';
import { choice } from '../arguments';
import { type Context, withContext } from '../context';
import { limitTable } from '../output/limit-table';
import { printJson, printText } from '../output/print';
import { formatTime, renderTable } from '../output/table';
import { lookAt } from '../watching/look';

const EXAMPLES = `
Examples:
  kafka-headroom limits list staging
  kafka-headroom limits activate 3
  kafka-headroom limits dismiss 4
  kafka-headroom limits accept staging
  kafka-headroom limits export staging > limits/production.json
  kafka-headroom limits export production --format cruise-control > capacity.json`;

/** Only the message size is read from the traffic. */
const CAPACITIES_LOOK = '3s';

const loadResolver = () => import('../../limits/resolve');

/** A stored limit by its id or its run's, or the active one that a cluster's name leads to. */
async function findStored({ config, store }: Context, reference: string): Promise<StoredLimit> {
  const { limits } = store();
  if (!config.clusters.has(reference)) {
    const stored = (await import('../../limits/find-limit')).findStoredLimit(store(), reference);
    if (stored === undefined) {
      throw new UsageError(
        'unknown-limit',
        `"${reference}" is neither a limit nor a cluster. "kafka-headroom limits list" shows the ids.`,
      );
    }
    return stored;
  }
  const owner = (await loadResolver()).limitOwner(config, reference);
  if (owner.limit !== undefined && 'file' in owner.limit) {
    throw new UsageError(
      'limit-in-file',
      `${reference} takes its limit from ${owner.limit.file}. To accept a provisional limit there, add "acceptedAt" to the file.`,
    );
  }
  const active = limits.active(owner.name);
  if (active === undefined) {
    throw new Failure(
      'no-limit',
      `${owner.name} has no limit yet. "kafka-headroom search ${owner.name}" measures one.`,
    );
  }
  return active;
}

function describeWorkload({ workload }: Limit): string {
  if (workload === undefined) {
    return '';
  }
  const { acks, replicationFactor, consumerGroups, compression } = workload;
  const codec = compression === 'none' ? '' : `, ${compression}`;
  return `acks=${acks}, factor ${replicationFactor}, groups ${consumerGroups}${codec}`;
}

function describePoints({ points }: Limit): string {
  return points
    .map(({ messageBytes, bytesPerSecond, bound }) => {
      return `${formatBytes(messageBytes)}: ${bound === 'at-least' ? '≥ ' : ''}${formatBytesPerSecond(bytesPerSecond)}`;
    })
    .join(', ');
}

/** Trials are left out: `runs show` and `limits export` have them. */
async function summaryOf(context: Context, stored: StoredLimit) {
  const limit = withoutTrials(stored.limit);
  const pendingReason = context.store().limits.whyPending(stored);
  return { ...stored, limit, pendingReason, usedBy: (await loadResolver()).usersOf(context.config, stored) };
}

/** The clusters whose `limit` key points elsewhere, which the table of stored limits would not explain. */
function describeSources({ config }: Context, cluster: string | undefined): string[] {
  return [...config.clusters.values()].flatMap(({ name, limit }) =>
    limit === undefined || (cluster !== undefined && name !== cluster)
      ? []
      : `${name} takes its limit from ${'from' in limit ? limit.from : limit.file}.`,
  );
}

async function list(context: Context, cluster: string | undefined): Promise<void> {
  const { config, store } = context;
  const stored = store().limits.list(cluster);
  // The limits of a cluster that has left the config can still be listed. Any other unknown name is refused here.
  if (cluster !== undefined && (stored.length === 0 || config.clusters.has(cluster))) {
    const owner = (await loadResolver()).limitOwner(config, cluster);
    stored.push(...(owner.name === cluster ? [] : store().limits.list(owner.name)));
  }
  const limits = await Promise.all(stored.map((entry) => summaryOf(context, entry)));
  if (context.json) {
    return printJson<'limits list'>({ limits });
  }
  const table = renderTable(
    ['Limit', 'Cluster', 'State', 'Stored', 'Run', 'Workload', 'Per broker'],
    limits.map(({ id, cluster: name, active, pendingReason, createdAt, limit }) => [
      id,
      name,
      `${active ? 'active' : pendingReason ? 'pending' : 'inactive'}${awaitsAcceptance(limit) ? ', provisional' : ''}${whyImplausible(limit) ? ', implausible' : ''}`,
      formatTime(createdAt),
      limit.runId ?? '',
      describeWorkload(limit),
      describePoints(limit),
    ]),
  );
  const reasons = limits.flatMap(({ id, pendingReason: reason }) => (reason ? describePending({ id, reason }) : []));
  const sections = [
    limits.length > 0 ? table : 'No stored limits yet.',
    reasons.join('\n'),
    describeSources(context, cluster).join('\n'),
  ];
  printText(sections.filter(Boolean).join('\n\n'));
}

async function reportChange(context: Context, stored: StoredLimit, headline: string): Promise<void> {
  const summary = await summaryOf(context, stored);
  if (context.json) {
    return printJson<'limits activate' | 'limits accept' | 'limits dismiss'>(summary);
  }
  const whyUnused = stored.active
    ? `the config gives ${stored.cluster} another limit, or no longer has it.`
    : `"kafka-headroom limits activate ${stored.id}" makes it active.`;
  const { id, usedBy, pendingReason: reason } = summary;
  const unused = reason ? describePending({ id, reason }) : `No cluster uses it: ${whyUnused}`;
  const use = usedBy.length > 0 ? `It applies to ${usedBy.join(', ')}.` : unused;
  printText(`${headline} ${use}\n\n${limitTable(stored.limit)}`);
}

/** A cluster's name stands for its active limit, which is never the one that is meant here. */
function findById(context: Context, reference: string): Promise<StoredLimit> {
  if (context.config.clusters.has(reference)) {
    throw new UsageError('unknown-limit', `Give a limit's id. "kafka-headroom limits list ${reference}" shows them.`);
  }
  return findStored(context, reference);
}

async function activate(context: Context, reference: string): Promise<void> {
  const { id, cluster } = await findById(context, reference);
  const { limits } = context.writableStore();
  const previousId = limits.activeId(cluster);
  const replaced = previousId === null || previousId === id ? '' : `, in place of limit ${previousId}`;
  await reportChange(context, limits.activate(id), `Limit ${id} is the active limit of ${cluster}${replaced}.`);
}

async function dismiss(context: Context, reference: string): Promise<void> {
  const stored = await findById(context, reference);
  const { limits } = context.writableStore();
  const headline = `Limit ${stored.id} is ${limits.whyPending(stored) ? 'dismissed' : 'not pending'}.`;
  limits.dismiss(stored.id);
  await reportChange(context, stored, headline);
}

async function accept(context: Context, reference: string): Promise<void> {
  const { id, limit } = await findStored(context, reference);
  const headline = awaitsAcceptance(limit) ? `Limit ${id} is accepted.` : `Limit ${id} needs no accepting.`;
  await reportChange(context, context.writableStore().limits.accept(id), headline);
}

/** A cluster needs no limit for this. A limit's id stands for the cluster that it was measured on. */
async function exportCapacities(context: Context, reference: string): Promise<void> {
  const stored = context.config.clusters.has(reference) ? undefined : await findStored(context, reference);
  const judgment = await lookAt(context, stored?.cluster ?? reference, CAPACITIES_LOOK, { estimates: false });
  printJson<'limits export --format cruise-control'>(capacityFileOf(judgment, stored?.limit));
}

async function exportLimit(context: Context, reference: string, { format }: { format?: string }): Promise<void> {
  if (format === 'cruise-control') {
    return exportCapacities(context, reference);
  }
  const { config, store } = context;
  const { limitOwner, resolveLimit } = await loadResolver();
  const isInFile = config.clusters.has(reference) && limitOwner(config, reference).limit !== undefined;
  const inFile = isInFile ? resolveLimit(config, reference, store()) : null;
  const { limit } = inFile ?? (await findStored(context, reference));
  printJson<'limits export'>(limit);
}

export function registerLimits(program: Command): void {
  const limits = program
    .command('limits')
    .description('list, activate, dismiss, accept and export limits')
    .addHelpText('after', EXAMPLES);
  const subcommand = (name: string, description: string) => limits.command(name).description(description);
  const limitArgument = [
    '<limit>',
    "a limit's id, its run's id, or a cluster's name for the limit that it uses",
  ] as const;

  withContext(
    subcommand('list', 'list stored limits, newest first').argument(
      '[cluster]',
      'list only the limits of this cluster, and of the one that it takes its limit from',
    ),
    list,
  );
  withContext(
    subcommand('activate', 'make a limit the one that its cluster is judged by').argument(
      '<limit>',
      "a limit's id, or its run's id",
    ),
    activate,
  );
  withContext(
    subcommand('dismiss', 'set a pending limit aside, and keep the active one').argument(
      '<limit>',
      "a limit's id, or its run's id",
    ),
    dismiss,
  );
  withContext(
    subcommand('accept', 'vouch for a provisional limit, so that it can page').argument(...limitArgument),
    accept,
  );
  withContext(
    subcommand('export', "print a limit as a limit file, or a cluster's capacities as Cruise Control's")
      .argument(...limitArgument)
      .addOption(choice('--format <format>', 'the kind of file; a limit file by default', ['limit', 'cruise-control'])),
    exportLimit,
  );
}
