import { formatBytes, formatSeconds } from '../../src/core/base/units';
import { type Figure, under } from '../bench/figures';
import { runStorageLab } from '../support/storage-lab';
import { check } from './setup';

function within(name: string, { predicted, actual }, percent: number, format = formatSeconds): Figure {
  const error = 100 * (actual / predicted - 1);
  const value = `${format(actual)} for ${format(predicted)}: ${error.toFixed(1)}%`;
  return check(name, value, `within ${percent}%`, Math.abs(error) < percent);
}

/** What came about on real brokers, against what the runner had said. */
export async function measureStorage(): Promise<Figure[]> {
  const { catchUp, timeLeft, throttled, level, full, ...codes } = await runStorageLab({
    seconds: 50,
    withThrottle: true,
  });
  return [
    within('A wiped broker catches up', catchUp, 25),
    within('The time left, a third of the way in', timeLeft, 25),
    within('The same broker under the throttle', throttled, 25),
    under("The busier leader's bytes out ÷ cap, under the throttle", throttled.leadersShareOfCap, 0.95, '×'),
    within('A topic levels off', level, 15, formatBytes),
    check('Warnings while it does', codes.codesWhileLevel.join() || 'none', 'none', codes.codesWhileLevel.length === 0),
    within('The volume fills', full, 15),
    check(
      'What it is told as',
      codes.codesWhileFilling.join(),
      'disk-full-soon',
      codes.codesWhileFilling[0] === 'disk-full-soon',
    ),
  ];
}
