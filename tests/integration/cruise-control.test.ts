import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { point, searchedLimit } from '../support/stored-samples';

const [MIB, KIB] = [2 ** 20, 2 ** 10];
const HARDWARE = { network: '1Gbit/s', disk: '2TB', cores: 8 };

let pages;
beforeAll(async () => {
  pages = await Promise.all([1, 2].map(() => servePage(new ScriptedBroker())));
});
afterAll(() => pages.forEach(({ close }) => close()));

function configOf({ limit, ...cluster }) {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify(limit ?? {}));
  const metrics = { exporters: pages.map(({ url }) => url) };
  return writeConfig({ clusters: { main: { metrics, limit: limit && { file }, ...cluster } } });
}

const exportFrom = (config, ...flags) =>
  runCli(['limits', 'export', 'main', '--format', 'cruise-control', '--config', config, ...flags]);
const capacitiesOf = ({ brokerCapacities }) => brokerCapacities.map(({ brokerId, capacity }) => [brokerId, capacity]);

test('typed hardware comes out as strings, in MiB and KiB/s, and needs no limit', async () => {
  const { json, exitCode } = await exportFrom(configOf({ hardware: HARDWARE }));
  const capacity = { DISK: '1907348', CPU: { 'num.cores': '8' }, NW_IN: '122070', NW_OUT: '122070' };
  expect([exitCode, capacitiesOf(json)]).toEqual([0, [['-1', capacity]]]);
});

test.each([
  ['a measured limit under the link, with its replication', 'measured', 3 * 20e6, 90e6],
  ['the link, where the limit is only a lower bound', 'at-least', 125e6, 125e6],
])('the network is %s', async (_what, bound, inward, outward) => {
  const points = [point(100, 50_000, bound), point(1000, 20_000, bound)];
  const limit = searchedLimit({ points, ceilings: { bytesOut: { perSecond: 90e6, bound } } });
  const { json } = await exportFrom(configOf({ limit, hardware: { network: '125MB/s', disk: '1TiB' } }));
  const [NW_IN, NW_OUT] = [inward, outward].map((bytes) => String(Math.floor(bytes / KIB)));
  expect(capacitiesOf(json)).toEqual([['-1', { DISK: '1048576', CPU: '100', NW_IN, NW_OUT }]]);
});

test('a capacity that is unknown gives no file', async () => {
  const { json, exitCode } = await exportFrom(configOf({ limit: searchedLimit() }), '--json');
  expect([exitCode, json]).toEqual([
    1,
    { error: { code: 'capacity-unknown', message: expect.stringContaining('hardware.disk') } },
  ]);
});

test("each broker has the disks that Kafka tells, and the route gives the command's file", async () => {
  const disk = (mebibytes) => ({ totalBytes: mebibytes * MIB, usableBytes: 100 * MIB });
  const kafka = await startFakeKafka({
    brokers: [
      { id: 1, disks: [disk(5000)] },
      { id: 2, disks: [disk(4000), disk(3000)] },
    ],
    topics: { orders: { partitions: 2, replicationFactor: 2 } },
  });
  const brokerIds = Object.fromEntries(pages.map(({ host }, index) => [host, index + 1]));
  const config = configOf({ bootstrap: kafka.bootstrap, brokerIds, hardware: HARDWARE, watch: { interval: '1s' } });
  const runner = await startServe(config);
  try {
    const { json } = await exportFrom(config);
    const disks = capacitiesOf(json).map(([id, { DISK }]) => [
      id,
      typeof DISK === 'string' ? DISK : Object.values(DISK),
    ]);
    expect(disks).toEqual([
      ['-1', '5000'],
      ['1', '5000'],
      ['2', ['4000', '3000']],
    ]);
    await eventually(async () => {
      const { text } = await runner.api.call('capacityFile', { cluster: 'main' });
      expect(JSON.parse(text)).toEqual(json);
    });
  } finally {
    await Promise.all([runner.stop(), kafka.stop()]);
  }
});
