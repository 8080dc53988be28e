import { seededRandom } from '../../../../tests/support/simulator';
import { inRing, metadataOf, watchingAt, withoutBroker } from '../../../../tests/support/watched-cluster';
import { finish } from '../../base/steps';
import { canLose } from './can-lose';
import { planRolling } from './rolling';
import { gateCommand } from './rolling-answer';

/** Two brokers in each of three racks, and a replica in each rack. */
function inRacks(options = {}) {
  const sets = [0, 1].flatMap((a) => [0, 1].flatMap((b) => [0, 1].map((c) => [1 + a, 3 + b, 5 + c])));
  const lists = sets.flatMap((ids) =>
    ['012', '021', '102', '120', '201', '210'].map((o) => [...o].map((at) => ids[at])),
  );
  return metadataOf(6, { orders: lists, clicks: lists }, { racks: [...'aabbcc'], ...options });
}

function judged(shares, metadata) {
  const watch = watchingAt(shares);
  watch.metadata = metadata ?? watch.metadata;
  return watch.after(90);
}

const planOf = (share, metadata, question = {}) =>
  finish(planRolling(judged(Array(metadata.brokers.length).fill(share), metadata), question));
const orderOf = ({ steps }) => steps.map(({ brokers }) => brokers.join()).join(' ');

test('a rack goes together, after the standby controllers and before the active one', () => {
  const plan = planOf(0.3, inRacks());
  expect([plan.verdict, orderOf(plan)]).toEqual(['yes', '102 103 1,2 3,4 5,6 101']);
  expect(plan.steps.map(({ controller }) => controller)).toEqual(['standby', 'standby', null, null, null, 'active']);
});

test('brokers go one at a time where the load allows no more, unless that is skipped', () => {
  expect(planOf(0.7, inRacks())).toMatchObject({ verdict: 'yes', steps: { length: 9 } });
  expect(planOf(0.7, inRacks(), { skipLoad: true }).steps).toHaveLength(6);
  expect(planOf(0.3, inRacks(), { together: 1 }).steps).toHaveLength(9);
  expect(planOf(0.9, inRacks()).verdict).toBe('no');
});

test('no step has two controllers, and the active one is alone', () =>
  expect(orderOf(planOf(0.2, inRacks({ voters: [3, 1, 2, 5, 101] })))).toBe('101 1 2 4 5,6 3'));

test('a lone controller is left out and named, unless it is a broker too', () => {
  const plan = planOf(0.2, inRing(3, { voters: [101] }));
  expect([plan.verdict, orderOf(plan), plan.leftOut]).toEqual(['yes', '1 2 3', ['101']]);
  expect(plan.summary).toContain('controller 101');
  expect(planOf(0.2, inRing(3, { voters: [1] }))).toMatchObject({ verdict: 'no', leftOut: [] });
});

test('a controller that lags goes first, and the others wait for it', () => {
  const metadata = inRing(3, { voters: [1, 2, 3] });
  metadata.quorum.voters[2].lagMs = 60_000;
  const { verdict, steps } = planOf(0.2, metadata);
  expect([verdict, ...steps.map((step) => `${step.brokers} ${step.verdict}`)]).toEqual(['no', '3 yes', '2 no', '1 no']);
});

test('one partition that cannot spare its broker holds up that step alone', () => {
  const metadata = inRacks();
  metadata.partitions.push(...metadataOf(6, { lone: [[4]] }, { minIsr: 1 }).partitions);
  const held = planOf(0.2, metadata).steps.filter(({ verdict }) => verdict !== 'yes');
  expect(held).toMatchObject([{ brokers: ['4'], objections: [{ code: 'partitions-offline' }] }]);
});

test('none starts while a broker is down, though the partitions could spare another', () => {
  const watch = watchingAt([0.1, 0.1, 0.1]);
  watch.metadata = inRing(3, { minIsr: 1 });
  watch.run(90);
  watch.silent.add(0);
  watch.metadata = withoutBroker(watch.metadata, 1);
  const { steps } = finish(planRolling(watch.after(90)));
  expect(new Set(steps.map(({ objections }) => objections[0].code))).toEqual(new Set(['broker-down']));
});

test('without bootstrap it is unknown, and one at a time', () => {
  const plan = finish(planRolling(judged([0.1, 0.1, 0.1], null)));
  expect([plan.verdict, plan.steps.length]).toEqual(['unknown', 3]);
});

test('on random clusters each node is in one step, of which can-lose says the same', () => {
  const random = seededRandom(11);
  let largest = 0;
  for (let round = 0; round < 15; round++) {
    const count = 4 + Math.floor(random() * 8);
    const ids = Array.from({ length: count }, (_, at) => at + 1);
    const others = (id) =>
      ids
        .filter((each) => each !== id)
        .map((each) => [random(), each])
        .sort()
        .map(([, each]) => each);
    const lists = ids.map((id) => [id, ...others(id).slice(0, 2)]);
    const metadata = metadataOf(
      count,
      { orders: lists, clicks: lists },
      { minIsr: 1 + (round % 2), voters: [2, 1, 3] },
    );
    const judgment = judged(
      ids.map(() => 0.1 + 0.45 * random()),
      metadata,
    );
    const { steps } = finish(planRolling(judgment));
    expect(steps.flatMap(({ brokers }) => brokers.map(Number)).sort((a, b) => a - b)).toEqual(ids);
    expect(steps.at(-1).brokers).toEqual(['2']);
    for (const { brokers, verdict } of steps) {
      expect(finish(canLose(judgment, { brokers })).outcomes[0].verdict).toBe(verdict);
      largest = Math.max(largest, brokers.length);
    }
  }
  expect(largest).toBeGreaterThan(2);
});

test("a cluster's name stays text in the command", () => {
  expect(gateCommand("a'; b", { brokers: ['1', '2'] })).toBe(
    `kafka-headroom can-lose 'a'\\''; b' --brokers 1,2 --wait 30m`,
  );
  expect(gateCommand('-x', { brokers: ['1'] })).toBe('kafka-headroom can-lose --brokers 1 --wait 30m -- -x');
});
