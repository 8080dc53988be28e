import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Slope } from '../../src/core/base/statistics';
import { startLab } from '../../src/lab/lab';
import { tempFolder } from '../support/cli';
import { until } from '../support/load';
import { CAP_BYTES_PER_SECOND, cappedLimit, QUICK_SEARCH, listOurs, stage } from '../support/staging';

jest.setTimeout(900_000);

const report = (text) => process.stderr.write(`${text}\n`);

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

/** Reads the brokers' own counters, apart from the runner, until `done`. */
async function followBrokers(done) {
  const samples = [];
  let ended = false;
  for (void done.then(() => (ended = true)); !ended; await sleep(400)) {
    await Promise.all(
      lab.exporters.map(async (url, broker) => {
        const askedAtMs = Date.now();
        const page = await (await fetch(url)).text();
        const [messages, bytes] = ['messagesin', 'bytesin'].map((name) =>
          Number(new RegExp(`^kafka_server_brokertopicmetrics_${name}_total (\\S+)`, 'm').exec(page)?.[1]),
        );
        samples.push({ broker, atMs: (askedAtMs + Date.now()) / 2, messages, bytes });
      }),
    );
  }
  return (figure, fromMs, toMs) =>
    lab.exporters.reduce((total, _, broker) => {
      const slope = new Slope();
      const within = samples.filter((one) => one.broker === broker && one.atMs > fromMs && one.atMs < toMs);
      within.forEach((sample) => slope.add((sample.atMs - fromMs) / 1000, sample[figure]));
      return total + slope.perSecond();
    }, 0);
}

test("a replay follows its input within 5%, by the brokers' own count, and says when they congest", async () => {
  // For six brokers, so the three get half, times 1.5. The fifth step is over the limit of 2 MB/s a broker.
  const input = [
    [2000, 2e6],
    [20_000, 4e6],
    [1200, 6.6e6],
    [60_000, 3e6],
    [10_000, 10e6],
    [1500, 1.5e6],
  ];
  const path = join(tempFolder(), 'incident.csv');
  const rows = input.map((rates, step) => `2026-03-01T02:40:${step}0Z;${rates.join(';')}`);
  writeFileSync(path, `\uFEFFTime;Messages in;Bytes in\r\n${rows.join('\r\n')}\r\n`);
  const staging = stage(lab);
  const { done } = staging.start(`replay staging --csv ${path} --csv-brokers 6 --multiply 1.5 --idempotent`);
  const counted = await followBrokers(done);
  const { json, stderr, exitCode } = await done;

  expect({ stderr, exitCode, ...json }).toMatchObject({
    ...{ exitCode: 0, verdict: 'congested' },
    firstCongested: { time: '2026-03-01 02:40:40 UTC', atSeconds: 40, causes: ['falling-behind'] },
  });
  expect(json.steps.slice(0, 4).map(({ verdict }) => verdict)).toEqual(['safe', 'safe', 'safe', 'safe']);
  const { trials } = await staging.latestRun();
  const ratios = [0, 1, 2, 3, 5].flatMap((step) => {
    const fromMs = Date.parse(trials[step].startedAt);
    // The last step first takes in what was under way at the end of the congested one.
    const window = [fromMs + (step === 5 ? 4000 : 1000), fromMs + 9500];
    return ['messages', 'bytes'].map((figure, column) => counted(figure, ...window) / (0.75 * input[step][column]));
  });
  report(`Counted ÷ input: ${ratios.map((ratio) => ratio.toFixed(3)).join(' ')}`);
  expect(ratios.filter((ratio) => !(Math.abs(ratio - 1) <= 0.05))).toEqual([]);
  expect(await listOurs(lab)).toEqual([]);
});

describe('across message sizes, on a calm cluster', () => {
  function replay(sizes, backlog) {
    const path = join(tempFolder(), 'sizes.csv');
    const rows = sizes.map((bytes, step) => `2026-03-01T02:40:${step}0Z,${3e6 / bytes},3000000`);
    writeFileSync(path, `time,messages,bytes\n${rows.join('\n')}\n`);
    return stage(lab).run(`replay staging --csv ${path} --consumer-backlog ${backlog}`);
  }

  test.each([
    ['at the tail', [100, 50_000, 100, 50_000, 1000], 0],
    ['with a backlog', [1000, 1900, 1000, 1900], '2MB'],
  ])('readers %s keep up', async (_, sizes, backlog) => {
    const { json, stderr } = await replay(sizes, backlog);
    expect({ stderr, verdict: json.verdict }).toEqual({ stderr, verdict: 'safe' });
  });

  test('a backlog that readers could not follow is refused', async () => {
    expect(await replay([100, 50_000], '2MB')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('backlog'),
    });
  });
});

test('the limit falls once readers fill the network, and a study that was stopped goes on to its end', async () => {
  const staging = stage(lab);
  const { child, done } = staging.start(`${QUICK_SEARCH} --vary consumer-groups=1,5`);
  await until(async () => (await staging.latestRun())?.activity?.phase === 'warming-cluster', 100, 1);
  child.kill('SIGINT');
  await done;
  const { json, stderr } = await staging.run(`runs resume ${(await staging.latestRun()).id}`);

  expect({ stderr, ...json }).toMatchObject({
    rows: ['1', '5'].map((value) => ({ value, points: [{ bound: 'measured' }] })),
    findings: [expect.stringContaining('consumer-groups matters')],
  });
  report(json.findings[0]);
  json.rows.forEach(({ value, points }) =>
    expect(points[0].bytesPerSecond / cappedLimit(Number(value))).toBeCloseTo(0.97, 1),
  );
  expect((await staging.run('limits list')).json.limits.map(({ active }) => active)).toEqual([false, false]);
});

test('compressed single-character payloads carry far more payload than random ones', async () => {
  const { json, stderr } = await stage(lab).run(`${QUICK_SEARCH} --compression lz4 --vary payload=random,repeated`);
  expect({ stderr, ...json }).toMatchObject({ findings: [expect.stringContaining('payload matters')] });
  report(json.findings[0]);
  const [random, repeated] = json.rows.map(({ points }) => points[0].payloadBytesPerSecond);
  expect(repeated / random).toBeGreaterThan(3);
});
