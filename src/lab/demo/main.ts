// `kafka-headroom demo`: real brokers and a search for their limit, beside a fleet of scripted clusters with a past.
import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { whyCannotRun } from '../../../scripts/setup/survey';
import { Failure, messageOf } from '../../core/base/failure';
import { formatBytesPerSecond } from '../../core/base/units';
import { startPreview } from '../../preview/server';
import { DEMO_CAP_BYTES_PER_SECOND } from '../formula';
import { type Defer, untilInterrupted } from '../interrupt';
import { startLastingLab, untilFailure } from '../lasting-lab';
import { LOOPBACK, portPicker } from '../ports';
import { Supervisor } from '../supervisor/client';
import { DemoRunner } from './demo-runner';
import { startFleet } from './fleet/fleet';
import { STORIES } from './fleet/stories';
import { realClusters, showRealBrokers } from './real-brokers';

export { Failure };

interface DemoOptions {
  /** Of the page. */
  port?: number;
  scriptedOnly?: boolean;
  /** Gets the commentary and the search's progress. */
  output: NodeJS.WriteStream;
  onReady(addresses: { url: string; configFile: string }): void;
}

function describeFleet(url: string, runner: DemoRunner): string {
  const width = Math.max(...STORIES.map(({ name }) => name.length));
  return [
    `Open ${url}`,
    "These clusters' traffic and history are made up. The runner reads and judges them as it would yours.",
    ...STORIES.map(({ name, about }) => `  ${name.padEnd(width)}  ${about}`),
    'The commands work on them too:',
    ...['check', 'explain'].map((command) => `  ${runner.commandLine([command, STORIES[0]!.name])}`),
  ].join('\n');
}

async function demo(options: DemoOptions, whyNoFleet: string | null, signal: AbortSignal, defer: Defer) {
  const { port, scriptedOnly, output, onReady } = options;
  const say = (message: string) => output.write(`\n${message}\n`);
  // First, so that a port in use is refused before anything else starts.
  const api = { listen: `${LOOPBACK}:${await portPicker()()}`, token: randomBytes(32).toString('hex') };
  const { url } = await startPreview({
    runnerUrl: `http://${api.listen}`,
    runnerToken: api.token,
    port,
    role: 'Admin',
  });

  signal.throwIfAborted();
  defer(() => say('The demo has stopped, and its data is deleted.'));
  const folder = mkdtempSync(path.join(os.tmpdir(), 'kafka-headroom-demo-'));
  const supervisor = new Supervisor(folder);
  defer(() => supervisor.stop());
  const runner = new DemoRunner(folder, api, signal, defer);
  const checks = [runner.assertRunning];

  if (whyNoFleet === null) {
    say(`Writing the history of ${STORIES.length} scripted clusters into a Prometheus of the demo's own.`);
    const fleet = await startFleet({ supervisor, folder }, defer);
    checks.push(fleet.assertRunning);
    await runner.addClusters(fleet.clusters);
    say(describeFleet(url, runner));
  } else {
    say(`The demo goes on without its scripted clusters, whose history needs a Prometheus.\n${whyNoFleet}`);
  }
  if (scriptedOnly) {
    onReady({ url, configFile: runner.configFile });
    say('Ctrl-C stops everything.');
    return untilFailure(...checks);
  }

  say(`Starting three real Kafka brokers, each capped to send ${formatBytesPerSecond(DEMO_CAP_BYTES_PER_SECOND)}.`);
  const lab = await startLastingLab({ capBytesPerSecond: DEMO_CAP_BYTES_PER_SECOND, signal }, defer);
  await runner.addClusters(realClusters(lab));
  const page = `${url}?cluster=production`;
  onReady({ url: page, configFile: runner.configFile });
  const show = showRealBrokers({ lab, runner, page, output, say }, signal, defer);
  await Promise.race([show, untilFailure(lab.assertRunning, ...checks)]);
}

export async function runDemo(options: DemoOptions): Promise<never> {
  const whyNoFleet = whyCannotRun('fleet');
  const why = options.scriptedOnly ? whyNoFleet : whyCannotRun('lab');
  if (why !== null) {
    const instead = whyNoFleet === null ? ' Or add --scripted-only, which needs neither Java nor Maven.' : '';
    throw new Failure('program-missing', why + instead);
  }
  return untilInterrupted((signal, defer) => demo(options, whyNoFleet, signal, defer)).catch((error: unknown) => {
    throw new Failure('demo-failed', messageOf(error));
  });
}
