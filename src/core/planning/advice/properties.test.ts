import fc from 'fast-check';
import { carryOut, elect, reassign, settled, textOf } from '../../../../tests/support/carried-out';
import { judgePlaced, type Layout, type Placed } from '../../../../tests/support/placed-clusters';
import { sum } from '../../base/statistics';
import { finish } from '../../base/steps';
import { advise } from './advise';

const LINE = 0.8;
const idsOf = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
const adviseOn = (layout: Layout, drain?: number) =>
  finish(advise('production', judgePlaced(layout), { drain: drain?.toString() }));

const loadsOf = ({ brokers }: Layout, leaders: number[], partitions: Placed[]) =>
  idsOf(brokers).map((id) => sum(partitions.map(({ share }, at) => (leaders[at] === id ? share : 0))));
const peakOf = (layout: Layout) =>
  Math.max(
    ...loadsOf(
      layout,
      settled(layout).map(({ leader }) => leader),
      layout.partitions,
    ),
  );

/** The partitions lie on the first `used` brokers, and together take `mean` of each broker's limit. */
function layouts({
  mostPartitions,
  mostBrokers,
  mean,
}: {
  mostPartitions: number;
  mostBrokers: number;
  mean: [number, number];
}) {
  const shape = fc.record({
    brokers: fc.integer({ min: 3, max: mostBrokers }),
    unused: fc.nat(2),
    hasRacks: fc.boolean(),
  });
  return shape.chain(({ brokers, unused, hasRacks }) => {
    const used = idsOf(Math.max(2, brokers - unused));
    const partition = fc.record({
      replicas: fc
        .shuffledSubarray(used, { minLength: 1, maxLength: Math.min(3, used.length) })
        .chain((ids) => fc.constantFrom(ids, ids.toSorted())),
      weight: fc.integer({ min: 5, max: 40 }),
      sizeBytes: fc.integer({ min: 1, max: 300 }).map((size) => size * 1e9),
      isAway: fc.nat(5).map((draw) => draw === 5),
    });
    const partitions = fc.array(partition, { minLength: Math.ceil(mostPartitions / 2) + 1, maxLength: mostPartitions });
    return fc
      .tuple(partitions, fc.integer({ min: 100 * mean[0], max: 100 * mean[1] }))
      .map(([drawn, percent]): Layout => ({
        brokers,
        racks: hasRacks ? idsOf(brokers).map((id) => 'abc'[id % 3]) : undefined,
        partitions: drawn.map(({ replicas, weight, sizeBytes, isAway }) => ({
          ...{ replicas, sizeBytes, leader: isAway ? replicas.at(-1) : replicas[0] },
          // Off the whole percents, so that no sum lands on the line itself.
          share: (brokers * (percent + 0.013) * weight) / 100 / sum(drawn.map((each) => each.weight)),
        })),
      }));
  });
}

/** Every way to take one option for each partition. */
function* combinations<Option>(options: Option[][], chosen: Option[] = []): Generator<Option[]> {
  if (chosen.length === options.length) {
    yield chosen;
    return;
  }
  for (const option of options[chosen.length]) {
    yield* combinations(options, [...chosen, option]);
  }
}

const racksIn = ({ racks }: Layout, replicas: number[]) => replicas.map((id) => racks?.[id - 1]);
const spreadOf = (layout: Layout, replicas: number[]) => new Set(racksIn(layout, replicas)).size;

test('every stage keeps the replicas, the racks and the minimum ISR, the end is as predicted, and undo restores', () => {
  const kinds = new Set<string>();
  const cases = fc.tuple(layouts({ mostPartitions: 14, mostBrokers: 6, mean: [0.35, 0.95] }), fc.nat(4), fc.boolean());
  fc.assert(
    fc.property(cases, ([drawn, draw, hasDisks]) => {
      const layout = { ...drawn, diskBytes: hasDisks ? [1.2e12, 0.6e12] : undefined };
      fc.pre(
        idsOf(layout.brokers).every(
          (id) =>
            !hasDisks ||
            sum(layout.partitions.map((each) => (each.replicas.includes(id) ? each.sizeBytes : 0))) < 1.2e12,
        ),
      );
      const drained = draw === 0 ? 1 : undefined;
      const advice = adviseOn(layout, drained);
      advice.steps.forEach(({ kind }) => kinds.add(kind));
      const states = carryOut(layout, advice, 'apply.sh');
      for (const { partitions } of states) {
        partitions.forEach(({ replicas, isr, leader }, at) => {
          const old = layout.partitions[at].replicas;
          const isKept = replicas.length === old.length && isr.length === old.length && isr.includes(leader);
          expect(isKept && spreadOf(layout, replicas) >= spreadOf(layout, old)).toBe(true);
        });
      }
      const end = states.at(-1);
      expect(
        elect(reassign(layout, textOf(advice, 'reassignment.json')), textOf(advice, 'election.json')).partitions,
      ).toEqual(end.partitions);

      const last = advice.steps.findLast(({ kind }) => kind !== 'add-brokers');
      if (last) {
        const judged = judgePlaced(end);
        judged.brokers.forEach(({ utilization }, at) =>
          expect(utilization.binding.value).toBeCloseTo(last.after.brokers[at].utilization, 6),
        );
        expect(judged.fullest[last.after.resource]).toBeCloseTo(last.after.ratio, 6);
        expect(advice.outcome === 'enough').toBe(judged.uses[0].value <= LINE);
        if (drained) {
          expect(end.partitions.filter(({ replicas }) => replicas.includes(drained))).toEqual([]);
        } else {
          expect(peakOf(end)).toBeLessThanOrEqual(Math.max(LINE, peakOf(layout)) + 1e-9);
          expect(judged.fullest['disk-space'] ?? 0).toBeLessThanOrEqual(
            Math.max(LINE, judgePlaced(layout).fullest['disk-space'] ?? 0) + 1e-9,
          );
        }
      }
      // It must lead back from wherever the plan was stopped.
      for (const state of states) {
        expect(carryOut(state, advice, 'undo.sh').at(-1).partitions).toEqual(states[0].partitions);
      }
    }),
    { seed: 18, numRuns: 20, endOnFailure: true },
  );
  expect([...kinds]).toEqual(
    expect.arrayContaining(['move-leaders', 'move-replicas', 'move-between-disks', 'add-brokers']),
  );
});

test('where leaders alone can do it, nothing is copied, and they are as even as any choice of leaders', () => {
  fc.assert(
    fc.property(layouts({ mostPartitions: 10, mostBrokers: 4, mean: [0.4, 0.7] }), (layout) => {
      fc.pre(peakOf(layout) > LINE);
      let best = Infinity;
      for (const leaders of combinations(layout.partitions.map(({ replicas }) => replicas))) {
        best = Math.min(best, Math.max(...loadsOf(layout, leaders, layout.partitions)));
      }
      fc.pre(best < LINE);
      const advice = adviseOn(layout);
      expect([advice.outcome, advice.bytesMoved]).toEqual(['enough', 0]);
      const mean = sum(layout.partitions.map(({ share }) => share)) / layout.brokers;
      expect(peakOf(carryOut(layout, advice, 'apply.sh').at(-1))).toBeLessThanOrEqual(
        Math.max(1.021 * mean, 1.003 * best),
      );
    }),
    { seed: 18, numRuns: 20, endOnFailure: true },
  );
});

test('it copies no more bytes than the best of all placements that end two points under the line', () => {
  fc.assert(
    fc.property(layouts({ mostPartitions: 7, mostBrokers: 4, mean: [0.5, 0.72] }), (layout) => {
      // A broker can lead a partition if it holds it, or by one copy in place of any replica whose loss keeps the racks.
      const options = layout.partitions.map(({ replicas, sizeBytes }) =>
        idsOf(layout.brokers).flatMap((id) => {
          const keepsRacks = (dropped: number) =>
            spreadOf(
              layout,
              replicas.map((each) => (each === dropped ? id : each)),
            ) >= spreadOf(layout, replicas);
          return replicas.includes(id) ? { id, bytes: 0 } : replicas.some(keepsRacks) ? { id, bytes: sizeBytes } : [];
        }),
      );
      let [toLine, toAim] = [Infinity, Infinity];
      for (const chosen of combinations(options)) {
        const bytes = sum(chosen.map((each) => each.bytes));
        const peak = Math.max(
          ...loadsOf(
            layout,
            chosen.map(({ id }) => id),
            layout.partitions,
          ),
        );
        toLine = peak <= LINE ? Math.min(toLine, bytes) : toLine;
        toAim = peak <= LINE - 0.02 ? Math.min(toAim, bytes) : toAim;
      }
      fc.pre(toLine > 0 && toLine < Infinity);
      const { outcome, bytesMoved } = adviseOn(layout);
      expect(outcome).toBe('enough');
      expect(bytesMoved).toBeGreaterThanOrEqual(toLine);
      expect(bytesMoved).toBeLessThanOrEqual(toAim);
    }),
    { seed: 18, numRuns: 20, endOnFailure: true },
  );
});
