import { loadavg } from 'node:os';
import { finish, type Steps } from '../../src/core/base/steps';
import { planRolling } from '../../src/core/cluster/loss/rolling';
import { expectWeek } from '../../src/core/planning/cycle/expected-week';
import { canLoseAhead } from '../../src/core/planning/cycle/loss-ahead';
import { findSafeHours } from '../../src/core/planning/cycle/safe-hours';
import { seededRandom } from '../support/simulator';
import { metadataOf, watchingAt } from '../support/watched-cluster';
import { historyBefore, hourOf } from '../support/weekly-cycles';
import { type Figure, plain, under } from './figures';

const [BROKERS, PARTITIONS] = [99, 100_000];

/** The answers about times to come, for a large cluster in three racks whose brokers each have a cycle of their own. */
export async function benchCycle(): Promise<Figure[]> {
  const random = seededRandom(1);
  const inRack = (rack: number) => 1 + (rack % 3) + 3 * Math.floor((random() * BROKERS) / 3);
  const lists = Array.from({ length: PARTITIONS / 2 }, (_, at) =>
    [at, at + 1 + ((at >> 2) % 2), at + 2 - ((at >> 2) % 2)].map(inRack),
  );
  const racks = Array.from({ length: BROKERS }, (_, at) => 'abc'[at % 3]!);
  const phases = racks.map(() => 2 * random());
  const share = (atMs: number, broker: number) =>
    0.6 - 0.35 * Math.cos(((hourOf(atMs) - phases[broker]!) * Math.PI) / 12);
  const watch = watchingAt(racks.map((_, broker) => share(0, broker)));
  watch.run(75);
  watch.metadata = metadataOf(BROKERS, { orders: lists, clicks: lists }, { racks, voters: [201, 202, 203] });
  const judgment = watch.after(15);
  const history = historyBefore(judgment, { share });

  const figures: Figure[] = [];
  function timed<Result>(name: string, steps: Steps<Result>): Result {
    const before = process.cpuUsage();
    const result = finish(steps);
    const { user, system } = process.cpuUsage(before);
    figures.push(under(`${name}, processor time`, (user + system) / 1e6, 10, ' s'));
    return result;
  }
  const week = timed('The cycle of four weeks', expectWeek(history, judgment.atMs, 'Europe/Berlin'));
  const ofBroker = timed('Safe hours of any one broker', findSafeHours(judgment, {}, week));
  const ofRack = timed('Safe hours of a rack', findSafeHours(judgment, { scenario: 'largest-rack' }, week));
  timed('Every scenario at its peak', canLoseAhead(judgment, { at: 'peak' }, week));
  const { steps } = timed('The rolling order', planRolling(judgment));
  return [
    ...figures,
    plain('Windows for a broker', ofBroker.windows.length, ''),
    plain('Windows for a rack', ofRack.windows.length, ''),
    plain('Steps of the rolling order', steps.length, ''),
    plain('Load average of the machine', loadavg()[0]!, ''),
  ];
}
