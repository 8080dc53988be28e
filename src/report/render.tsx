import { renderToStaticMarkup } from 'react-dom/server';
import type { Limit } from '../core/limit/limit';
import { awaitsAcceptance } from '../core/limit/utilization';
import { describeReplay, type ReplayOutcome, replayOutcome } from '../core/replay/outcome';
import type { Report, ReportBundle } from '../core/report/report';
import type { RunRequest } from '../core/run';
import { counted, formatBytes, formatBytesPerSecond, formatSeconds } from '../core/units';
import { describeWorkload } from '../core/workload';
import { Charts, marksOfReport } from './charts';
import { Method } from './method';
import { type Fact, Facts, Section } from './parts';
import { ReplayChart } from './replay-chart';
import { STYLES } from './styles';
import { LimitTable, TrialTable } from './tables';

/** The file asks for nothing, and a browser holds it to that. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const KINDS: Record<RunRequest['kind'], string> = { search: 'Search', load: 'Fixed load', replay: 'Replay' };

const formatTime = (iso: string) => `${new Date(iso).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

function describeLimit({ points }: Limit): string {
  const rates = points.map(
    ({ bound, bytesPerSecond, messageBytes }) =>
      `${bound === 'at-least' ? 'at least ' : ''}${formatBytesPerSecond(bytesPerSecond)} at ${formatBytes(messageBytes)}`,
  );
  return `Each broker safely took ${new Intl.ListFormat('en-US').format(rates)}.`;
}

function leadOf({ run: { status, reason, trials }, limit }: Report, replay: ReplayOutcome | null): string {
  if (replay) {
    return `${replay.sentence} ${reason ?? ''}`;
  }
  if (limit) {
    return describeLimit(limit);
  }
  if (status === 'completed') {
    const last = trials.at(-1);
    return last ? `The verdict is ${last.verdict}. ${last.findings[0]?.message ?? ''}` : 'It has no trial.';
  }
  const ending = {
    running: 'is still going on',
    failed: 'failed',
    stopped: 'was stopped',
    interrupted: 'was interrupted',
  };
  return `The run ${ending[status]}, so this is no result. ${reason ?? ''}`;
}

function factsOfRequest(request: RunRequest): Fact[] {
  if (request.kind === 'search') {
    return [
      ['Sizes', request.sizesBytes.map(formatBytes).join(', ')],
      ['Profile', request.profile],
      ['Strategy', request.strategy],
      ['In a study of', request.study?.factor],
    ];
  }
  if (request.kind === 'replay') {
    return [['Period', describeReplay(request)]];
  }
  const { bytesPerSecond, messageBytes, durationSeconds } = request;
  const rate = bytesPerSecond === 'max' ? 'Full speed' : `${formatBytesPerSecond(bytesPerSecond)} in all`;
  return [['Load', `${rate}, in messages of ${formatBytes(messageBytes)}, for ${formatSeconds(durationSeconds)}`]];
}

function Setup({ report: { run, limit } }: { report: Report }) {
  const { kafkaVersion, brokerSettings = {} } = limit?.fingerprint ?? {};
  return (
    <div className="pair">
      <Section title="Workload">
        <Facts
          facts={[
            ...factsOfRequest(run.request),
            ['Traffic', describeWorkload(run.request.workload)],
            ['Workers', run.request.workers],
          ]}
        />
      </Section>
      <Section title="Fingerprint">
        <Facts
          facts={[
            ['Cluster id', run.clusterId],
            ['Brokers', run.brokerCount],
            ['Kafka', kafkaVersion ?? 'unknown'],
            ...Object.entries(brokerSettings),
          ]}
        />
      </Section>
    </div>
  );
}

function Page({ report }: { report: Report }) {
  const { run, limit, version, madeAt } = report;
  const title = `${KINDS[run.request.kind]} on ${run.cluster}`;
  const took = run.endedAt && `, took ${formatSeconds((Date.parse(run.endedAt) - Date.parse(run.startedAt)) / 1000)}`;
  const replay = run.request.kind === 'replay' ? replayOutcome(run.request, run) : null;
  const marks = replay ? [] : marksOfReport(report);
  const points = limit?.points ?? run.points;
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title}, run ${run.id}`}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        <main>
          <h1>{title}</h1>
          <p className="muted">
            Run {run.id} on {counted(run.brokerCount, 'broker')}, started {formatTime(run.startedAt)} by {run.startedBy}
            {took}.
          </p>
          <p className="lead">{leadOf(report, replay)}</p>
          {limit && awaitsAcceptance(limit) && (
            <p className="warning">This limit is provisional: short trials can overstate what a cluster keeps up.</p>
          )}
          {points.length > 0 && (
            <Section title={limit ? 'Limit per broker' : 'Points so far, per broker'}>
              <LimitTable points={points} ceilings={limit?.ceilings} hasCeilings={limit !== null} />
              {limit?.notes?.length ? <p className="muted">Notes: {limit.notes.join('; ')}.</p> : null}
            </Section>
          )}
          {marks.length > 0 && (
            <Section title={limit ? 'Safe region' : 'Offered rates'}>
              <Charts report={report} marks={marks} />
            </Section>
          )}
          {replay && replay.steps.length > 0 && (
            <Section title="Over time">
              <ReplayChart replay={replay} />
            </Section>
          )}
          <Setup report={report} />
          <Section title="Trials">
            {run.trials.length > 0 ? <TrialTable trials={run.trials} /> : <p>No trial has finished.</p>}
          </Section>
          <Section title="Method">
            <Method report={report} />
            {replay && <p>In a replay, each step is judged as a trial. {replay.assumptions.join(' ')}</p>}
          </Section>
          <p className="muted">
            Made by Kafka Headroom {version} on {formatTime(madeAt)}.
          </p>
        </main>
      </body>
    </html>
  );
}

/** One HTML file, with no script and nothing to fetch. */
export const renderReport: ReportBundle['renderReport'] = (report) =>
  `<!doctype html>\n${renderToStaticMarkup(<Page report={report} />)}\n`;
