import { readFileSync } from 'node:fs';
import { Agent } from 'undici';
import { API_PREFIX } from '../../src/core/api/routes';
import { apiAt, asGrafanaUser } from './api';
import { type CliOptions, spawnCli } from './cli';
import { eventually } from './eventually';

/** The value of the one series with this name and these labels. Undefined if there is none. */
export function valueOn(page: string, name: string, labels: Record<string, string> = {}): number | undefined {
  const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
  const lines = page
    .split('\n')
    .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
    .filter((line) => pairs.every((pair) => line.includes(pair)));
  if (lines.length > 1) {
    throw new Error(`More than one series matches:\n${lines.join('\n')}`);
  }
  return lines[0] === undefined ? undefined : Number(lines[0].split(' ').at(-1));
}

/** A config's `api`, for a test that changes something through the API. Without a token it is read-only. */
export const API_WITH_TOKEN = { token: 'token-of-the-tests' };

/**
 * Starts the built `serve` on a free loopback port. With Grafana's token, its calls are an Admin's. That of
 * API_WITH_TOKEN need not be given. `ca` is for one that speaks TLS.
 */
export async function startServe(
  configPath: string,
  given: CliOptions & { token?: string; port?: number; ca?: string[] } = {},
) {
  const usual = readFileSync(configPath, 'utf8').includes(API_WITH_TOKEN.token) ? API_WITH_TOKEN.token : undefined;
  const { token = usual, port = 0, ca, ...options } = given;
  const cli = spawnCli(['serve', '--listen', `127.0.0.1:${port}`, '--json', '--config', configPath], options);
  const { url } = await eventually((): { url?: string } => JSON.parse(cli.output.stdout));
  if (url === undefined) {
    throw new Error(`serve did not start: ${(await cli.done).stderr}`);
  }
  const headers = token ? asGrafanaUser(token, 'Admin') : {};
  const trust = (ca && { dispatcher: new Agent({ connect: { ca } }) }) as RequestInit | undefined;
  const get = (path: string) => fetch(url + path, { ...trust, headers });
  const api = apiAt(url + API_PREFIX, headers, trust);
  return {
    ...cli,
    url,
    token,
    headers,
    get,
    post: (path: string, body: object) =>
      fetch(url + path, {
        ...trust,
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      }),
    api,
    metrics: async () => (await get('/metrics')).text(),
    status: (cluster: string) => api.call('cluster', { cluster }),
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      cli.child.kill(signal);
      return cli.done;
    },
  };
}
