import { tempFolder } from '../../../tests/support/cli';
import { eventually } from '../../../tests/support/eventually';
import { PEAK_LIMIT } from '../../../tests/support/peak-histories';
import { configSchema } from '../config/schema';
import { openStore } from '../store/store';
import { keepForecasting } from './forecast-loop';
import { Forecaster } from './forecaster';

test('a cluster that gains a limit gets a new forecast without waiting for the next round', async () => {
  const store = openStore(tempFolder());
  const config = configSchema(tempFolder()).parse({
    clusters: { a: { metrics: { exporters: ['http://127.0.0.1:1/metrics'] } } },
  });
  const forecaster = new Forecaster(config, config.clusters.get('a'), () => store);
  const watcher = { forecaster, latest: { judgment: { limit: null } } };
  const stop = new AbortController();
  const loop = keepForecasting(new Map([['a', watcher]]), stop.signal);
  try {
    await eventually(() => expect(forecaster.latest.summary).toContain('no limit'));
    watcher.latest = { judgment: { limit: PEAK_LIMIT } };
    await eventually(() => expect(forecaster.latest.summary).not.toContain('no limit'), 30_000);
    expect(forecaster.isOutdated(watcher.latest.judgment)).toBe(false);
  } finally {
    stop.abort();
    await loop;
    store.close();
  }
});
