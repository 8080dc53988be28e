import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { HttpClient } from '../../src/system/http-client';
import { makeCertificate } from '../support/certificate';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { listen } from '../../src/lab/scripted/loopback-server';
import { serveHttp } from '../support/scripted-broker';

let client, server, token;
beforeEach(() => {
  client = new HttpClient({
    maxBytes: 10e6,
    tls: () => ({}),
    credentials: () => ({ authorization: token }),
    untrustedAdvice: '',
  });
});
afterEach(() => {
  client.close();
  server.close();
});

async function get(url) {
  let text = '';
  const answer = await client.send(new URL(url), { onText: (piece) => (text += piece) });
  return { ...answer, text };
}

test('requests share a connection, and each has the credentials of its moment', async () => {
  const sockets = new Set();
  server = await serveHttp(
    ({ socket, headers }, response) => sockets.add(socket) && response.end(headers.authorization),
  );
  for (token of ['one', 'two']) {
    expect(await get(server.url)).toEqual({ status: 200, text: token, peer: new URL(server.url).host });
    await new Promise(setImmediate);
  }
  expect(sockets.size).toBe(1);
});

test('a connection that the server drops as it is used again is replaced', async () => {
  const used = new Set();
  server = await serveHttp(({ socket }, response) =>
    used.has(socket) ? socket.destroy() : used.add(socket) && response.end('a'),
  );
  await get(server.url);
  await new Promise(setImmediate);
  expect([(await get(server.url)).text, used.size]).toEqual(['a', 2]);
});

test.each([
  ['plain', '', Buffer.from],
  ['packed', 'content-encoding: gzip\r\n', (text) => gzipSync(text, { level: 0 })],
])('a %s answer that ends with its connection arrives whole, with no character split', async (_, header, pack) => {
  for (const length of [10, 22_000, 44_000, 1e6]) {
    const text = '€'.repeat(length);
    const answer = Buffer.concat([Buffer.from(`HTTP/1.0 200 OK\r\n${header}\r\n`), pack(text)]);
    server = await listen((socket) => socket.resume().once('data', () => socket.end(answer)));
    expect((await get(`http://127.0.0.1:${server.port}`)).text === text).toBe(true);
    server.close();
  }
});

test('closing ends a handshake that is under way', async () => {
  let closed;
  server = await listen((socket) => {
    closed = once(socket.resume(), 'end');
    client.close();
  });
  await expect(get(`https://127.0.0.1:${server.port}`)).rejects.toThrow('stopping');
  await closed;
});

test('a short Retry-After is sat out, once', async () => {
  const askedMs = [];
  let refusals = 1;
  server = await serveHttp((_request, response) => {
    askedMs.push(performance.now());
    return refusals-- > 0 ? response.writeHead(429, { 'retry-after': '0.2' }).end('later') : response.end('now');
  });
  expect(await get(server.url)).toMatchObject({ status: 200, text: 'now' });
  expect(askedMs[1] - askedMs[0]).toBeGreaterThanOrEqual(200);
  refusals = 9;
  await expect(get(server.url)).rejects.toThrow('Retry-After');
  expect(askedMs).toHaveLength(4);
});

test("the environment cannot switch off the check of Kubernetes's certificate", async () => {
  const onRequest = jest.fn((_request, response) => response.writeHead(404).end());
  server = createServer(makeCertificate(tempFolder()), onRequest).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const kubeconfig = writeConfig({
    clusters: [{ name: 'a', cluster: { server: `https://127.0.0.1:${server.address().port}` } }],
    users: [{ name: 'a', user: { token: 'a' } }],
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    'current-context': 'a',
  });
  // In a process of its own, since Node does not see a test's environment.
  const script = `require('./src/runner/testing/launchers/kubernetes-api.ts').connectToKubernetes({ kubeconfig: process.argv[1] })
    .then((api) => api.readJob('a')).catch((error) => console.log(error.message))`;
  const env = { ...process.env, NODE_TLS_REJECT_UNAUTHORIZED: '0' };
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', '-e', script, kubeconfig], {
    env,
  });
  expect([stdout, onRequest.mock.calls]).toEqual([expect.stringMatching(/self.signed/i), []]);
});

test('https to a plain server names the cause', async () => {
  server = await serveHttp((_request, response) => response.end());
  await expect(get(server.url.replace('http', 'https'))).rejects.toThrow('Try http://');
});

test('the environment can neither switch off the check of a certificate nor name a proxy', async () => {
  const [onRequest, onProxy] = [jest.fn((_request, response) => response.end()), jest.fn((socket) => socket.destroy())];
  server = createServer(makeCertificate(tempFolder()), onRequest).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const proxy = await listen(onProxy);
  const metrics = { exporters: [`https://127.0.0.1:${server.address().port}`], exporterAccess: { bearerToken: 'a' } };
  const env = {
    NODE_TLS_REJECT_UNAUTHORIZED: '0',
    HTTPS_PROXY: `http://127.0.0.1:${proxy.port}`,
    NO_PROXY: '',
    NODE_USE_ENV_PROXY: '1',
  };
  const config = writeConfig({ clusters: { a: { metrics } } });
  const { json } = await runCli(['check', 'a', '--window', '2s', '--json', '--config', config], { env }).finally(
    proxy.close,
  );
  expect(json.problems).toContainEqual(
    expect.objectContaining({ code: 'exporter-unreachable', message: expect.stringContaining('caFile') }),
  );
  expect([onRequest.mock.calls.length, onProxy.mock.calls.length]).toEqual([0, 0]);
});
