import { runCli, writeConfig } from '../support/cli';
import { listen } from '../../src/lab/scripted/loopback-server';

const onSocket = jest.fn((socket) => socket.destroy());
let server, config;
beforeAll(async () => {
  server = await listen(onSocket);
  const address = `127.0.0.1:${server.port}`;
  const a = {
    metrics: { prometheus: { url: `http://${address}`, selector: '{job="a"}' } },
    bootstrap: address,
    allowLoadTests: 'id',
  };
  config = writeConfig({ clusters: { a } });
});
afterAll(() => server.close());

test.each([
  ['load a --rate 0', '--rate:'],
  ['load a --rate 1MB/s --duration 0s', '--duration:'],
  ['load a --rate 1MB/s --workers 1.5', '--workers:'],
  ['load a --rate 1MB/s --compression-ratio 500', '--compression-ratio:'],
  ['load a --rate 1MB/s --launcher local --spark-master yarn', '--spark-master'],
  ['search a --topic-config retention.ms', '--topic-config'],
  ['search a --consumer-backlog 1GB --vary consumer-groups=1,0', '--consumer-backlog:'],
  ['search a --like a --topics 0', '--topics:'],
  ['replay a --from a --start now-1h --end now --replication-factor 0', '--replication-factor:'],
])('%s is refused by its flag, before any connection', async (line, flag) => {
  const { exitCode, json } = await runCli([...line.split(' '), '--json', '--config', config]);
  expect([exitCode, json.error]).toEqual([2, { code: 'bad-usage', message: expect.stringContaining(flag) }]);
  expect(onSocket).not.toHaveBeenCalled();
});
