import { tempFolder } from '../../../tests/support/cli';
import { watchingAt } from '../../../tests/support/watched-cluster';
import { LastingPeaks } from '../../core/planning/peaks/lasting';
import { openStore } from './store';

test("each resource's peak is kept from its own time of day, and only if it lasted", () => {
  const [store, watch, lasting] = [openStore(tempFolder()), watchingAt([0.5, 0.5, 0.5]), new LastingPeaks()];
  const pass = (seconds) =>
    watch
      .run(seconds)
      .flatMap((judgment) => lasting.follow(judgment) ?? [])
      .forEach((peak) => store.peaks.record('production', peak, watch.limit));
  pass(600);
  watch.setAll({ bytesPerSecond: 6e6 });
  watch.brokers[1].set({ idle: 0.6 });
  pass(900);
  watch.brokers[2].set({ bytesPerSecond: 58e6 });
  pass(60);
  watch.brokers[2].set({ bytesPerSecond: 6e6 });
  pass(600);

  expect(store.peaks.read('production', 0, Infinity)).toMatchObject([
    {
      traffic: { bytesPerSecond: expect.closeTo(90e6) },
      load: { bytesIn: expect.closeTo(90e6), handlerBusyRatio: expect.closeTo(0.6) },
      ratios: { boundary: expect.closeTo(0.5), handlers: expect.closeTo(0.5) },
    },
  ]);
  store.close();
});
