import { connect, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { SERIES, type SeriesKey } from '../../src/core/cluster/series';
import { makeCertificate } from './certificate';
import { type CliOptions, tempFolder, writeConfig } from './cli';
import { eventually } from './eventually';
import { listen } from '../../src/lab/scripted/loopback-server';
import { LOOPBACK, portPicker } from '../../src/lab/ports';
import { API_WITH_TOKEN, startServe, valueOn } from './serve';

/** What the other runner dials. While it is cut, whatever is sent is lost, as in a network partition. */
async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = await listen((client) => {
    const runner = connect({ host: LOOPBACK, port });
    for (const [from, to] of [
      [client, runner],
      [runner, client],
    ] as const) {
      sockets.add(from);
      from.on('data', (bytes) => isCut || to.write(bytes)).on('error', () => undefined);
      from.on('close', () => [to.destroy(), sockets.delete(from)]).resume();
    }
  });
  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  return {
    url: `https://${LOOPBACK}:${server.port}`,
    cut: () => (isCut = true),
    heal: () => [(isCut = false), dropAll()],
    close: () => [server.close(), dropAll()],
  };
}

/** Two replicas over TLS, each with a config file and a data folder of its own. Neither is started yet. */
export async function replicaPair(clusters: object) {
  const { cert, certFile, keyFile } = makeCertificate(tempFolder());
  const pickPort = portPicker();
  const ports = [await pickPort(), await pickPort()];
  const relays = await Promise.all(ports.map(startRelay));
  const config = {
    api: { ...API_WITH_TOKEN, tls: { certFile, keyFile } },
    replicas: { urls: relays.map(({ url }) => url), caFile: certFile },
    clusters,
  };
  const paths = ports.map(() => writeConfig(config));
  const started: Array<{ stop(signal: NodeJS.Signals): Promise<unknown> }> = [];
  return {
    config,
    paths,
    caFile: certFile,
    dataDirs: paths.map((path) => join(dirname(path), 'data')),
    /** Gives it once it is ready. */
    async start(index: number, options?: CliOptions) {
      const runner = await startServe(paths[index]!, { ...options, port: ports[index], ca: [cert] });
      started.push(runner);
      await eventually(async () => expect((await runner.get('/api/v1/ready')).status).toBe(200));
      // Unlike the API, /metrics always speaks for the runner that is asked.
      const exported = async (key: SeriesKey, labels = {}) => valueOn(await runner.metrics(), SERIES[key].name, labels);
      const exports = (key: SeriesKey, value: number | undefined, labels = {}, timeoutMs?: number) =>
        eventually(async () => expect(await exported(key, labels)).toBe(value), timeoutMs);
      return { ...runner, exported, exports };
    },
    cut: () => relays.forEach((relay) => relay.cut()),
    heal: () => relays.forEach((relay) => relay.heal()),
    async close() {
      await Promise.all(started.map((runner) => runner.stop('SIGTERM')));
      relays.forEach((relay) => relay.close());
    },
  };
}
