import { spawnSync } from 'node:child_process';
import { startServer } from './prometheus';

/** The real node_exporter on loopback, with only these collectors. */
export async function startNodeExporter(collectors: readonly string[], flags: readonly string[] = []) {
  const program = ['node_exporter'].find((name) => !spawnSync(name, ['--version']).error) ?? 'prometheus-node-exporter';
  const { url, stop } = await startServer(program, (_folder, address) => [
    `--web.listen-address=${address}`,
    '--collector.disable-defaults',
    ...collectors.map((name) => `--collector.${name}`),
    ...flags,
  ]);
  return { url: `${url}/metrics`, stop };
}
