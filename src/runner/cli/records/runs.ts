import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { describeEvent } from '../../../core/api/event-words';
import { Failure } from '../../../core/base/failure';
import { describeReplay } from '../../../core/testing/replay/outcome';
import type { Run, RunRequest } from '../../../core/testing/run';
import { describeVariant } from '../../../core/testing/study';
import { formatBytes, formatBytesPerSecond, formatSeconds, formatSetSeconds } from '../../../core/base/units';
import { resultsOf } from '../../testing/records/run-results';
import { nowMs } from '../../../system/clock';
import type { RunArtifact } from '../../store/artifacts';
import { type Context, withContext } from '../context';
import { pointTable } from '../output/limit-table';
import { printJson, printText } from '../output/print';
import { replayTable, studyTable, trialTable, workerTable } from '../output/run-tables';
import { formatTime, renderTable } from '../output/table';
import { findRun, RUN_ARGUMENT } from './find-run';

const STOP_WAIT_MS = 20_000;
const STOP_POLL_MS = 200;

const EXAMPLES = `
Examples:
  kafka-headroom runs list staging
  kafka-headroom runs show 4f2a9c1e --json
  kafka-headroom runs stop staging`;

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) {
    throw new InvalidArgumentError('Give a whole number of at least 1.');
  }
  return Number(text);
}

function describeRequest(request: RunRequest): string {
  if (request.kind === 'search') {
    const { profile, sizesBytes, study } = request;
    const variant = study ? ` with ${describeVariant(study)}` : '';
    return `${profile} search at ${sizesBytes.map(formatBytes).join(', ')}${variant}`;
  }
  if (request.kind === 'replay') {
    return `replay of ${describeReplay(request)}`;
  }
  const rate = request.bytesPerSecond === 'max' ? 'full speed' : formatBytesPerSecond(request.bytesPerSecond);
  return `load of ${formatBytes(request.messageBytes)} at ${rate} for ${formatSetSeconds(request.durationSeconds)}`;
}

function durationOf({ startedAt, endedAt }: Run): string {
  return formatSeconds(((endedAt === null ? Date.now() : Date.parse(endedAt)) - Date.parse(startedAt)) / 1000);
}

function describeLeftovers(artifacts: RunArtifact[]): string {
  return `Not yet removed from the cluster: ${artifacts.map(({ kind, name }) => `${kind} ${name}`).join(', ')}.`;
}

async function list({ config, json, store }: Context, cluster: string | undefined, options: { last: number }) {
  const runs = store().runs.list({ cluster, limit: options.last });
  if (cluster !== undefined && runs.length === 0) {
    // Only now, because the runs of a cluster that has left the config can still be listed.
    (await import('../../config/load')).listedCluster(config, cluster);
  }
  if (json) {
    return printJson<'runs list'>({ runs });
  }
  const rows = runs.map((run) => [
    run.id,
    run.cluster,
    run.status,
    formatTime(run.startedAt),
    durationOf(run),
    run.startedBy,
    describeRequest(run.request),
  ]);
  printText(
    rows.length > 0 ? renderTable(['Run', 'Cluster', 'Status', 'Started', 'Time', 'By', 'What'], rows) : 'No runs yet.',
  );
}

function show(context: Context, idOrCluster: string): void {
  const run = findRun(context, idOrCluster);
  const leftovers = run.status === 'running' ? [] : context.store().artifacts.of(run.id);
  const workers = context.store().runs.workersOf(run.id);
  const { replay, study } = resultsOf(context.store(), run);
  const events = context.store().events.about('run_id', run.id);
  if (context.json) {
    return printJson<'runs show'>({ ...run, replay, study, workers, leftovers, events });
  }
  const facts = [
    `Run ${run.id}: ${describeRequest(run.request)}`,
    `Cluster: ${run.cluster} (id ${run.clusterId}, brokers: ${run.brokerCount})`,
    `Started: ${formatTime(run.startedAt)} by ${run.startedBy}`,
    `Status:  ${run.status} ${run.status === 'running' ? 'for' : 'after'} ${durationOf(run)}. ${run.reason ?? run.activity?.text ?? ''}`,
  ];
  const record = events.toReversed().map((event) => `${formatTime(event.at)}  ${describeEvent(event)}`);
  const findings = run.trials.flatMap((trial, index) =>
    trial.findings.map(({ message }) => `#${index + 1}: ${message}`),
  );
  const sections = [
    facts.join('\n').trimEnd(),
    record.length > 1 && record.join('\n'),
    run.trials.length === 0 ? 'No trial has finished.' : replay ? replayTable(replay) : trialTable(run.trials),
    findings.join('\n'),
    run.points.length > 0 && `Points per broker:\n\n${pointTable(run.points)}`,
    study && studyTable(study),
    workers.length > 0 && workerTable(workers, run.status === 'running'),
    leftovers.length > 0 && describeLeftovers(leftovers),
  ];
  printText(sections.filter(Boolean).join('\n\n'));
}

async function stop(context: Context, idOrCluster: string): Promise<void> {
  let run = findRun(context, idOrCluster);
  const wasRunning = run.status === 'running';
  // Also when it reads as interrupted: a process that was only suspended must stop once it wakes.
  context.requestStop(run.id);
  if (wasRunning) {
    process.stderr.write('Asked the run to stop. Waiting for it to clean up.\n');
  }
  for (
    const deadlineMs = nowMs() + STOP_WAIT_MS;
    run.status === 'running';
    run = context.store().runs.require(run.id)
  ) {
    if (nowMs() > deadlineMs) {
      const doing = run.activity === null ? '' : ` (${run.activity.text})`;
      throw new Failure(
        'still-running',
        `Run ${run.id} has not ended after ${formatSeconds(STOP_WAIT_MS / 1000)}${doing}. The request to stop stands; "kafka-headroom runs show ${run.id}" follows it.`,
      );
    }
    await sleep(STOP_POLL_MS);
  }
  const leftovers = context.store().artifacts.of(run.id);
  if (context.json) {
    return printJson<'runs stop'>({ runId: run.id, status: run.status, wasRunning, leftovers });
  }
  printText(`Run ${run.id} on ${run.cluster} ${wasRunning ? 'has ended' : 'had already ended'}: ${run.status}.`);
  if (leftovers.length > 0) {
    printText(describeLeftovers(leftovers));
  }
}

async function invite(context: Context, idOrCluster: string): Promise<void> {
  const { readWorkerCommand } = await import('../../testing/launchers/manual');
  const run = findRun(context, idOrCluster);
  const command = run.status === 'running' ? readWorkerCommand(context.store().dataDir, run.id) : null;
  if (command === null) {
    throw new Failure('no-invitation', `Run ${run.id} is not running with the manual launcher.`);
  }
  return context.json ? printJson<'runs invite'>({ runId: run.id, command }) : printText(command);
}

/** Returns the `runs` group, so that other files can add to it. */
export function registerRuns(program: Command): Command {
  const runs = program
    .command('runs')
    .description('list, show and stop searches and loads')
    .addHelpText('after', EXAMPLES);
  withContext(
    runs
      .command('list')
      .description('list runs, newest first')
      .argument('[cluster]', 'list only the runs of this cluster')
      .option('--last <count>', 'how many to list', parseCount, 20),
    list,
  );
  withContext(
    runs
      .command('show')
      .description('show a run with its trials')
      .argument(...RUN_ARGUMENT),
    show,
  );
  withContext(
    runs
      .command('stop')
      .description('stop a run, and wait for it to clean up')
      .argument(...RUN_ARGUMENT),
    stop,
  );
  withContext(
    runs
      .command('invite')
      .description('print the command that starts a worker for a run with the manual launcher')
      .argument(...RUN_ARGUMENT),
    invite,
  );
  return runs;
}
