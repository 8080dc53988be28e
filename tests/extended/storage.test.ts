/** The figures of the manual come from tests/accuracy. In seconds as few as these, one poll or one stall counts for much. */
import { runStorageLab } from '../support/storage-lab';

test('a wiped broker catches up, a topic levels off and a volume fills about as predicted', async () => {
  const { catchUp, level, full, codesWhileLevel, codesWhileFilling } = await runStorageLab({
    seconds: 25,
    withThrottle: false,
  });
  for (const { predicted, actual } of [catchUp, level, full]) {
    expect(Math.abs(actual / predicted - 1)).toBeLessThan(0.35);
  }
  expect([codesWhileLevel, codesWhileFilling]).toEqual([[], ['disk-full-soon']]);
}, 420_000);
