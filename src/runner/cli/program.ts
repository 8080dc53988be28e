import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { Failure, messageOf, type Problem, UsageError } from '../../core/base/failure';
import { registerAdvise } from './answers/advise';
import { registerCanLose } from './answers/can-lose';
import { registerCompare } from './answers/compare';
import { registerDrift } from './answers/drift';
import { registerFit } from './answers/fit';
import { registerEstimate } from './answers/estimate';
import { registerExplain } from './answers/explain';
import { registerForecast } from './answers/forecast';
import { registerPlan } from './answers/plan';
import { registerReport } from './answers/report';
import { addCommonOptions } from './context';
import { registerLoad } from './load-tests/load';
import { registerReplay } from './load-tests/replay';
import { registerResume, registerSearch } from './load-tests/search';
import { registerWorker } from './load-tests/worker';
import { hasPrintedJson, printable, printJson } from './output/print';
import { registerLimits } from './records/limits';
import { registerRuns } from './records/runs';
import { registerDemo } from './setup/demo';
import { registerInit } from './setup/init';
import { registerValidate } from './setup/validate';
import { registerCheck } from './watching/check';
import { registerRules } from './watching/rules';
import { registerServe } from './watching/serve';

/** After a failure, a connection that was left open must not keep the command from ending. */
const EXIT_GRACE_MS = 2000;

const HELP_FOOTER = `
Examples:
  kafka-headroom check --all --prometheus http://prometheus:9090
  kafka-headroom demo
  kafka-headroom init
  kafka-headroom check production
  kafka-headroom search staging --sizes 100,1kB,10kB --profile quick
  kafka-headroom load staging --size 1kB --rate 20MB/s --duration 30s
  kafka-headroom limits export staging > limit.json
  kafka-headroom serve --listen 127.0.0.1:9464

Exit codes:
  0  fine
  1  a problem was found, something was unreachable or the run failed
  2  bad usage or configuration`;

/** The commands that answer questions from a limit. None of them loads a cluster. */
function registerAnswers(program: Command): void {
  registerCanLose(program);
  registerAdvise(program);
  registerPlan(program);
  registerFit(program);
  registerEstimate(program);
  registerForecast(program);
  registerDrift(program);
  registerCompare(program);
  registerReport(program);
}

export function createProgram(): Command {
  // Subcommands inherit these settings, so they come first.
  const program = new Command('kafka-headroom')
    .description('Says how close each Kafka cluster is to its limit, what runs out first, why, and what to do.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .addHelpText('after', HELP_FOOTER);
  addCommonOptions(program);

  registerDemo(program);
  registerInit(program);
  registerValidate(program);
  registerCheck(program);
  registerExplain(program);
  registerSearch(program);
  registerLoad(program);
  registerReplay(program);
  registerResume(registerRuns(program));
  registerLimits(program);
  registerAnswers(program);
  registerServe(program);
  registerRules(program);
  registerWorker(program);
  return program;
}

/** Says on standard error what went wrong, unless commander has. */
function report(error: unknown): Problem & { exitCode: number } {
  if (error instanceof CommanderError) {
    const message = error.code === 'commander.help' ? 'A command is missing.' : error.message.replace(/^error: /, '');
    return { code: 'bad-usage', message, exitCode: 2 };
  }
  if (error instanceof Failure) {
    process.stderr.write(`${printable(error.message)}\n`);
    return { code: error.code, message: error.message, exitCode: error instanceof UsageError ? 2 : 1 };
  }
  // The stack alone: an error's other properties can hold a request with its credentials.
  process.stderr.write(`${printable((error instanceof Error && error.stack) || messageOf(error))}\n`);
  return { code: 'internal-error', message: messageOf(error), exitCode: 1 };
}

/** A reader that leaves early, as `head` or a closed terminal does, must not crash a run before it has cleaned up. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE' && error.code !== 'EIO') {
    throw error;
  }
}

/** A command that finds a problem without failing sets `process.exitCode` itself. */
export async function runProgram(args: string[]): Promise<void> {
  process.stdout.on('error', ignoreClosedPipe);
  process.stderr.on('error', ignoreClosedPipe);
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) {
      // It has shown the help or the version.
      return;
    }
    const { exitCode, ...problem } = report(error);
    // Read from the arguments, because parsing them may be what failed.
    if (args.includes('--json') && !hasPrintedJson()) {
      printJson<'error'>({ error: problem });
    }
    process.exitCode = exitCode;
    setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  }
}
