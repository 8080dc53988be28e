import { renderToStaticMarkup } from 'react-dom/server';
import { ReplayChart } from '../charts/time/replay-chart';
import { awaitsAcceptance } from '../core/capacity/utilization';
import { describeHold } from '../core/capacity/words';
import { replayOutcome } from '../core/testing/replay/outcome';
import type { Report, ReportBundle } from '../core/testing/report/report';
import { nameOfRun, describeDuration } from '../core/testing/run-words';
import { factsOfTrial } from '../core/testing/trial-words';
import { sizesOf } from '../core/testing/run';
import { formatUtcMinute } from '../core/base/times';
import { counted } from '../core/base/words';
import { Charts, marksOfReport } from './charts';
import { leadOf } from './lead';
import { Method } from './method';
import { Facts, Section } from './parts';
import { Setup } from './setup';
import { Study } from './study';
import { STYLES } from './styles';
import { LimitTable, TrialTable } from './tables';

/** The file asks for nothing, and a browser holds it to that. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const REPLAY_SIZE = { width: 900, height: 280 };

function Page({ report }: { report: Report }) {
  const { run, limit, study, record, version, madeAt } = report;
  const title = nameOfRun(run);
  const duration = describeDuration(run);
  const replay = run.request.kind === 'replay' ? replayOutcome(run.request, run) : null;
  const marks = run.request.kind === 'search' ? marksOfReport(report) : [];
  const held = run.request.kind === 'load' ? run.trials.at(-1) : undefined;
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
            Run {run.id} on {counted(run.brokerCount, 'broker')}, started {formatUtcMinute(run.startedAt)} by{' '}
            {run.startedBy}
            {duration && `, took ${duration}`}.
          </p>
          <p className="lead">{leadOf(report, replay)}</p>
          {limit && awaitsAcceptance(limit) && (
            <p className="warning">This limit is provisional: short trials can overstate what a cluster keeps up.</p>
          )}
          {study && <Study study={study} sizesBytes={sizesOf(run.request)} runId={run.id} />}
          {points.length > 0 && (
            <Section title={limit ? 'Limit per broker' : 'Points so far, per broker'}>
              <LimitTable points={points} limit={limit} />
              {limit &&
                describeHold(limit).map((hold) => (
                  <p key={hold} className="muted">
                    {hold}
                  </p>
                ))}
              {limit?.notes?.length ? <p className="muted">Notes: {limit.notes.join('; ')}.</p> : null}
            </Section>
          )}
          {marks.length > 0 && (
            <Section title={limit ? 'Safe region' : 'Offered rates'}>
              <Charts report={report} marks={marks} />
            </Section>
          )}
          {run.request.kind === 'replay' && replay && replay.steps.length > 0 && (
            <Section title="Over time">
              <figure>
                <figcaption>Bytes per broker</figcaption>
                <ReplayChart
                  request={run.request}
                  brokerCount={run.brokerCount}
                  outcome={replay}
                  fixedSize={REPLAY_SIZE}
                />
              </figure>
            </Section>
          )}
          {held && (
            <Section title="Evidence">
              <div className="pair">
                {factsOfTrial(held, formatUtcMinute).map((facts, index) => (
                  <Facts key={index} facts={facts} />
                ))}
              </div>
            </Section>
          )}
          <Setup report={report} />
          <Section title="Trials">
            {run.trials.length > 0 ? <TrialTable trials={run.trials} /> : <p>No trial has finished.</p>}
          </Section>
          {record.length > 1 && (
            <Section title="Record">
              <Facts facts={record.map(({ at, text }) => [formatUtcMinute(at), text])} />
            </Section>
          )}
          <Section title="Method">
            <Method report={report} />
            {replay && <p>In a replay, each step is judged as a trial. {replay.assumptions.join(' ')}</p>}
          </Section>
          <p className="muted">
            Made by Kafka Headroom {version} on {formatUtcMinute(madeAt)}.
          </p>
        </main>
      </body>
    </html>
  );
}

/** One HTML file, with no script and nothing to fetch. */
export const renderReport: ReportBundle['renderReport'] = (report) =>
  `<!doctype html>\n${renderToStaticMarkup(<Page report={report} />)}\n`;
