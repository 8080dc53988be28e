import { openApp, pass, reply } from '../../../../tests/support/app';
import { screen } from '@testing-library/react';
import { ok, serve, textOf } from '../../../../tests/support/run-pages';
import { ENDED_AT, runDetail, STARTED_AT } from '../../../../tests/support/simulated-runs';

const running = (...runs) => ok({ running: runs, annotationsToClose: [] });
const ANNOTATE = 'POST runs/4f2a/annotation';
const CREATE = 'POST /api/annotations';
const CLOSE = 'PATCH /api/annotations/9';

async function open(routes = {}, { address = '/runs', role = 'Editor' } = {}) {
  const runner = serve({
    'GET running': running(runDetail()),
    [ANNOTATE]: ok({ granted: true }),
    [CREATE]: ok({ id: 9 }),
    ...routes,
  });
  await openApp(address, { role });
  return runner;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('the banner', () => {
  test.each(['', '/clusters/production', '/new-test', '/runs', '/runs/another', '/alerts'])(
    'is on "%s"',
    async (address) => {
      await open({ 'GET clusters': () => undefined }, { address });
      expect(textOf('Running tests')).toBe('A test is loading staging. Started by editor. About 5 min left. Watch it');
    },
  );

  test('stays short with many tests, and goes with the last', async () => {
    const { routes } = await open({ 'GET running': running(...[...'abcde'].map((id) => runDetail({ id }))) });
    expect(textOf('Running tests')).toMatch(/^(A test.*?Watch it){3}See all 5 running tests$/);
    routes['GET running'] = running();
    await pass(3);
    expect(screen.queryByRole('region', { name: 'Running tests' })).toBeNull();
  });

  test('does not count down without the runner', async () => {
    (await open()).loseRunner();
    await pass(3);
    expect(textOf('Running tests')).toBe('A test was loading staging. It may still be running. Watch it');
  });
});

describe('the annotation', () => {
  const ended = ok({
    running: [],
    annotationsToClose: [runDetail({ status: 'stopped', annotation: { id: 9, endedAt: null } })],
  });

  test('is made once, and gets its end when the run has one', async () => {
    const { routes, sent } = await open({ [CLOSE]: ok({}) });
    await pass(6);
    routes['GET running'] = ended;
    await pass(6);
    expect(sent(CREATE)).toMatchObject([
      { body: { time: Date.parse(STARTED_AT), tags: ['kafka-headroom', 'load-test'] } },
    ]);
    expect(sent(CLOSE)).toMatchObject([{ body: { timeEnd: Date.parse(ENDED_AT) } }]);
    expect(sent(ANNOTATE).map(({ body }) => body)).toEqual([
      { step: 'claim' },
      { step: 'save', annotationId: 9, endedAt: null },
      { step: 'save', annotationId: 9, endedAt: ENDED_AT },
    ]);
  });

  test('is not made twice when the runner did not hear of the first', async () => {
    const { sent } = await open({
      [ANNOTATE]: ({ body }) => (body.step === 'claim' ? reply(200, { granted: true }) : reply(502)),
    });
    await pass(35);
    expect(sent(ANNOTATE).map(({ body }) => body.step)).toEqual(['claim', 'save', 'save']);
    expect(sent(CREATE)).toHaveLength(1);
  });

  test('is left to the browser that claimed it', async () => {
    const { sent } = await open({ [ANNOTATE]: ok({ granted: false }) });
    expect([sent(ANNOTATE).length, sent(CREATE).length]).toEqual([1, 0]);
  });

  test("is not tried by a Viewer's browser", async () => {
    const { sent } = await open({}, { role: 'Viewer' });
    expect(sent(ANNOTATE)).toEqual([]);
  });

  test('counts as closed if someone deleted it', async () => {
    const { sent } = await open({ 'GET running': ended, [CLOSE]: () => reply(404) });
    expect(sent(ANNOTATE)).toMatchObject([{ body: { step: 'save', endedAt: ENDED_AT } }]);
  });
});
