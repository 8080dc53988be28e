import { runDetail, simulatedSearch } from '../../tests/support/simulated-runs';
import { congestedTrial, newRun } from '../../tests/support/stored-samples';
import { thresholdsSchema } from '../core/capacity/congestion';
import { studyResult } from '../core/testing/study';
import { renderReport } from './render';

const thresholds = thresholdsSchema.parse({ handlerIdleRatio: 0.125 });
const safe = { ...congestedTrial(1), verdict: 'safe', causes: [], findings: [] };

function read(changes, record = []) {
  const run = runDetail(changes);
  const html = renderReport({
    run,
    limit: run.limit?.limit ?? null,
    study: run.study,
    record,
    thresholds,
    version: '1.0.0',
    madeAt: run.startedAt,
  });
  const page = new DOMParser().parseFromString(html, 'text/html');
  const texts = (selector) => [...page.querySelectorAll(selector)].map(({ textContent }) => textContent);
  return { run, html, texts, lead: texts('.lead')[0].trim() };
}

test("a search's report has its limit, every trial, and the cluster's own thresholds", () => {
  const { run, texts, lead, html } = read({ status: 'completed' });
  expect(lead).toMatch(/^Each broker safely took 61.9 MB\/s at 100 B, /);
  expect(texts('h2')).toEqual(['Limit per broker', 'Safe region', 'Workload', 'Fingerprint', 'Trials', 'Method']);
  expect(texts('[aria-label="Every trial"] tbody tr')).toHaveLength(run.trials.length);
  expect(html).toContain('idle under 12.5% of the time');
  expect(html).not.toMatch(/NaN|undefined/);
  expect(texts('table, ul').join(' ')).not.toMatch(/falling-behind|handlers-busy|at-least|more-connections/);
  expect(texts('[aria-label="Every trial"] tbody tr')[0]).toMatch(/Narrow the bracket.*Congested falling behind/);
});

test("a study's report has every variant, and says which one its own figures are of", () => {
  const { request, limit } = simulatedSearch({ sizesBytes: [1000], skipCeilings: true });
  const variants = ['1', '3', '5'].map((value) => ({ value, workload: request.workload }));
  const requestOf = (index) => ({ ...request, study: { id: 's', factor: 'consumer-groups', variants, index } });
  const halved = {
    ...limit,
    points: [{ ...limit.points[0], messagesPerSecond: limit.points[0].messagesPerSecond / 2 }],
  };
  const finished = [limit, halved].map((own, index) => ({
    run: runDetail({ id: ['4f2a', 'b'][index], status: 'completed', request: requestOf(index) }),
    stored: { id: index + 1, limit: own },
  }));
  const study = studyResult(requestOf(0).study, [1000], finished);
  const { lead, texts, html } = read({ status: 'completed', request: requestOf(0), study });
  expect(lead).toMatch(/^With consumer-groups 1, each broker/);
  expect(html).toContain(study.findings[0]);
  expect(texts('[aria-label=Study] tbody tr')).toEqual([
    expect.stringMatching(/^1this one[\d.]+ MB\/s$/),
    expect.stringMatching(/^3b[\d.]+ MB\/s$/),
    '5not begun',
  ]);
});

test('a run that was resumed has its record', () => {
  const at = '2026-03-01T10:05:00Z';
  const record = ['Started by ada', 'Resumed by eve (after it failed)'].map((text) => ({ at, text }));
  expect(read({ status: 'completed' }, record).texts('dd')).toContain(record[1].text);
});

test.each([
  [{ status: 'stopped', reason: 'Asked to.' }, 'The run was stopped, so this is no result. Asked to.'],
  [{ status: 'failed', trials: [] }, 'The run failed, so this is no result.'],
  [{ status: 'running' }, 'The run is still going on, so this is no result.'],
])('a run that is %j claims nothing', (changes, words) => {
  const { lead, texts } = read(changes);
  expect([lead, texts('h2').includes('Safe region')]).toEqual([words, false]);
});

test("a fixed load's report gives its verdict, and the version that it met", () => {
  const trial = congestedTrial(7);
  const { lead, texts } = read({
    status: 'completed',
    limit: null,
    points: [],
    request: newRun('a').request,
    trials: [{ ...trial, evidence: { ...trial.evidence, kafkaVersion: '4.1.2' } }],
  });
  expect(lead).toBe(
    'The verdict is congested. Each broker was offered 7 MB/s, and delivery was 6 MB/s. Broker 2 acknowledged 86% of what it was offered.',
  );
  expect(texts('h2')).toEqual(['Evidence', 'Workload', 'Fingerprint', 'Trials', 'Method']);
  expect(texts('dd')).toContain('20 MB/s in all, in messages of 1 kB, for 30 s');
  expect(texts('dl').at(-1)).toContain('Kafka4.1.2');
});

test('a replay that congested and recovered is not called safe', () => {
  const curve = {
    source: 'production',
    startMs: 0,
    isUtc: true,
    stepSeconds: 8,
    brokerCount: 1,
    rates: Array(3).fill([1, 1]),
  };
  const request = { ...newRun('a').request, kind: 'replay', curve, multiplier: 2 };
  const trials = [safe, congestedTrial(7), safe].map((trial, step) => ({
    ...trial,
    purpose: 'replay',
    atSeconds: 8 * step,
  }));
  const { lead, texts, html } = read({ status: 'completed', limit: null, points: [], request, trials });
  expect(lead).toMatch(/congest/i);
  expect(texts('[data-testid=replay-congested]')).toHaveLength(1);
  expect(texts('[aria-label=Legend] li')).toEqual(['Input', 'Delivered', '✕Congested']);
  expect(html).not.toMatch(/NaN|undefined/);
});
