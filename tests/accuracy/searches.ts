import { type Figure, median, plain } from '../bench/figures';
import { CAP_BYTES_PER_SECOND, stage } from '../support/staging';
import { againstFormula, check, formula, search, withLab } from './setup';

const ONE_SIZE = '--sizes 1kB --skip-ceilings';
const SIZES_BYTES = [100, 1000, 10_000];

export function measureFormula(): Promise<Figure[]> {
  const cases = ['all', '1'].flatMap((acks) =>
    [2, 3].flatMap((factor) => [0, 1, 5].map((groups) => ({ acks, factor, groups }))),
  );
  return withLab({}, async (lab) => {
    const figures = [];
    for (const { acks, factor, groups } of cases) {
      const flags = `${ONE_SIZE} --acks ${acks} --replication-factor ${factor} --consumer-groups ${groups}`;
      const [point] = (await search(lab, flags)).points;
      const name = `Point ÷ formula: acks=${acks}, factor ${factor}, groups ${groups}`;
      figures.push(againstFormula(name, point, (point?.bytesPerSecond ?? NaN) / formula(factor, groups)));
    }
    return figures;
  });
}

const REPEATS = 5;

function agreeWithin(values: number[], mostPercent: number): Figure {
  const percent = 100 * Math.max(...values.map((value) => Math.abs(value / median(values) - 1)));
  return check(
    'Furthest from their median',
    `${percent.toFixed(1)}%`,
    `at most ${mostPercent}%`,
    percent <= mostPercent,
  );
}

export function measureRepeats(): Promise<Figure[]> {
  return withLab({}, async (lab) => {
    const rates: number[] = [];
    while (rates.length < REPEATS) {
      rates.push((await search(lab, ONE_SIZE)).points[0]?.bytesPerSecond ?? NaN);
    }
    return [...rates.map((rate, index) => plain(`Repeat ${index + 1}`, rate / 1e6, ' MB/s')), agreeWithin(rates, 5)];
  });
}

/** One uncapped broker, asked for another size each time. The cap on the rate only keeps the other aims short. */
export function measureBatches(): Promise<Figure[]> {
  return withLab({ brokers: 1, capBytesPerSecond: undefined }, async (lab) => {
    const ceilings = [];
    for (const size of ['1kB', '200B', '10kB', '500B', '4kB']) {
      const staged = stage(lab, { caps: { rate: '5MB/s' } });
      ceilings.push({ size, ...(await search(lab, `--sizes ${size}`, { staged })).ceilings?.batches });
    }
    return [
      ...ceilings.map(({ size, perSecond, bound, causes }) =>
        check(`Beside ${size}`, `${perSecond?.toFixed(0)}/s, ${bound}, ${causes}`, 'measured', bound === 'measured'),
      ),
      agreeWithin(
        ceilings.map(({ perSecond }) => perSecond ?? NaN),
        10,
      ),
    ];
  });
}

/** A search with the default flags, and then its retest. */
export function measureStandard(): Promise<Figure[]> {
  return withLab({}, async (lab) => {
    const staged = stage(lab);
    const figures = [];
    for (const [name, mostMinutes] of [
      ['Search', 57 / 2],
      ['Retest', 10],
    ] as const) {
      const startMs = performance.now();
      const { points } = await search(lab, '--profile standard', { staged });
      const minutes = (performance.now() - startMs) / 60_000;
      figures.push(
        check(`${name}: minutes`, minutes.toFixed(1), `at most ${mostMinutes}`, minutes <= mostMinutes),
        ...SIZES_BYTES.map((size, index) =>
          againstFormula(
            `${name}: point ÷ formula, ${size} B`,
            points[index],
            (points[index]?.bytesPerSecond ?? NaN) / formula(3, 1),
          ),
        ),
      );
    }
    return figures;
  });
}

/** A link that is twice as fast until the first point has been confirmed, and one with a token bucket. */
export async function measureBursts(): Promise<Figure[]> {
  const flags = '--sizes 1kB,10kB --skip-ceilings';
  const figuresOf = (name: string, { points }: Awaited<ReturnType<typeof search>>) =>
    [0, 1].map((index) =>
      againstFormula(
        `Point ${index + 1} ÷ formula: ${name}`,
        points[index],
        (points[index]?.bytesPerSecond ?? NaN) / formula(3, 1),
      ),
    );
  const fallen = await withLab({ capBytesPerSecond: 2 * CAP_BYTES_PER_SECOND }, (lab) =>
    search(lab, flags, {
      onProgress(progress) {
        if (/confirm .* safe/.test(progress)) {
          lab.brokers.forEach(({ id }) => void lab.setCap(id, CAP_BYTES_PER_SECOND));
        }
      },
    }),
  );
  const soaked = await withLab({ burst: { factor: 2, seconds: 180 } }, (lab) => search(lab, `${flags} --soak 2m`));
  return [...figuresOf('twice as fast at first', fallen), ...figuresOf('credit that refills, with a soak', soaked)];
}

export function measureStrategies(): Promise<Figure[]> {
  return withLab({}, async (lab) => {
    const guided = await search(lab, `--sizes ${SIZES_BYTES.join(',')} --strategy guided`);
    const bisect = await search(lab, `--sizes ${SIZES_BYTES.join(',')} --strategy bisect --skip-ceilings`);
    const [guidedTrials = [], bisectTrials = []] = [guided, bisect].map(({ trials }) =>
      trials.filter((trial) => trial.target === 'point'),
    );
    const ratio = guidedTrials.length / bisectTrials.length;
    const bytesOut = guided.ceilings?.bytesOut;
    return [
      ...Object.entries({ guided, bisect }).flatMap(([strategy, { points }]) =>
        SIZES_BYTES.map((size, index) => {
          const share = (points[index]?.bytesPerSecond ?? NaN) / formula(3, 1);
          return againstFormula(`Point ÷ formula: ${strategy}, ${size} B`, points[index], share);
        }),
      ),
      againstFormula('Bytes-out ceiling ÷ cap', bytesOut, (bytesOut?.perSecond ?? NaN) / CAP_BYTES_PER_SECOND),
      ...SIZES_BYTES.slice(1).map((size) => {
        const { length } = guidedTrials.filter(
          (trial) =>
            trial.messageBytes === size && trial.purpose !== 'more-connections' && trial.verdict !== 'inconclusive',
        );
        return check(`Guided trials at ${size} B`, `${length}`, 'at most 5', length > 0 && length <= 5);
      }),
      check(
        'Guided ÷ bisect, all trials of the points',
        `${guidedTrials.length} ÷ ${bisectTrials.length} = ${ratio.toFixed(2)}`,
        'at most 0.4',
        ratio > 0 && ratio <= 0.4,
      ),
    ];
  });
}
