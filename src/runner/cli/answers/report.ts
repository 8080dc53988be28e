import { extname, resolve } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../../core/base/failure';
import { RUN_FILE_FORMATS, type RunFileFormat } from '../../../core/testing/report/report';
import { choice } from '../arguments';
import { type Context, withContext } from '../context';
import { printJson, printText } from '../output/print';
import { findRun, RUN_ARGUMENT } from '../records/find-run';

const EXAMPLES = `
Examples:
  kafka-headroom report 4f2a9c1e
  kafka-headroom report staging --output trials.csv
  kafka-headroom report staging --format json --output - | jq .trials`;

interface Options {
  format?: RunFileFormat;
  output?: string;
  force?: boolean;
}

async function report(context: Context, idOrCluster: string, { format: asked, output, force }: Options): Promise<void> {
  const format = asked ?? RUN_FILE_FORMATS.find((each) => extname(output ?? '').toLowerCase() === `.${each}`) ?? 'html';
  if (output === '-' && context.json && format !== 'json') {
    throw new UsageError('bad-usage', `With --json, standard output cannot hold ${format}. Give --output a file.`);
  }
  const { id: runId } = findRun(context, idOrCluster);
  const { fileName, text } = (await import('../../testing/records/run-file')).runFile(context, runId, format);
  if (output === '-') {
    return void process.stdout.write(text);
  }
  const file = resolve(output ?? fileName);
  (await import('./report-file')).writeReportFile(file, text, { force });
  return context.json ? printJson<'report'>({ runId, format, file }) : printText(`Wrote ${file}`);
}

export function registerReport(program: Command): void {
  const command = program
    .command('report')
    .description('write a run as one HTML file, or its trials as CSV or JSON')
    .argument(...RUN_ARGUMENT)
    .addOption(choice('--format <format>', 'the kind of file; by default that of --output, or html', RUN_FILE_FORMATS))
    .option('--output <file>', 'the file to write, or - for standard output (default: run-ID.FORMAT)')
    .option('--force', 'replace the file even if it is not a report')
    .addHelpText('after', EXAMPLES);
  withContext(command, report);
}
