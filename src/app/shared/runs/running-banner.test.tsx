import { openApp, pass } from '../../../../tests/support/app';
import { screen } from '@testing-library/react';
import { ok, serve, textOf } from '../../../../tests/support/run-pages';
import { runDetail } from '../../../../tests/support/simulated-runs';

const running = (...runs) => ok({ running: runs });

async function open(routes = {}, { address = '/runs' } = {}) {
  const runner = serve({
    'GET running': running(runDetail()),
    ...routes,
  });
  await openApp(address, { role: 'Editor' });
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
