/** With an issuer under a company's root, the ca.crt that cert-manager writes may hold only that issuer. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { Link } from '../../src/runner/replicas/link';
import { HttpClient } from '../../src/system/http-client';
import { dial } from '../../src/worker/dial';
import { tempFolder } from '../support/cli';

const folder = tempFolder();
const read = (name) => readFileSync(join(folder, name), 'utf8');
let server, host;

beforeAll(async () => {
  for (const [name, issuer] of [['root'], ['issuer', 'root'], ['sibling', 'root'], ['server', 'issuer']]) {
    const signed = issuer ? ` -CA ${issuer}.crt -CAkey ${issuer}.key` : '';
    const line = `req -x509 -newkey ed25519 -nodes -keyout ${name}.key -out ${name}.crt -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1${signed}`;
    execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'ignore' });
  }
  const identity = { key: read('server.key'), cert: read('server.crt') + read('issuer.crt') };
  server = createServer(identity, (_request, response) => response.end('{}')).listen(0, '127.0.0.1');
  new WebSocketServer({ server });
  await once(server, 'listening');
  host = `127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close().closeAllConnections());

const CLIENTS = {
  'a replica'(ca) {
    const link = new Link(`https://${host}`, { token: 'token', ca });
    return link.ask('/', {}).finally(() => link.close());
  },
  'a worker': async (ca) => (await dial({ runnerUrl: `wss://${host}`, token: 'token', ca })).terminate(),
  'the reader of metrics'(ca) {
    const client = new HttpClient({ maxBytes: 100, tls: () => ({ ca }), credentials: () => ({}), untrustedAdvice: '' });
    return client.send(new URL(`https://${host}`), { onText() {} }).finally(() => client.close());
  },
};

test.each(Object.entries(CLIENTS))('%s trusts the issuer or the root alone, and no other issuer', async (_, call) => {
  await call(read('issuer.crt'));
  await call(read('root.crt'));
  await expect(call(read('sibling.crt'))).rejects.toThrow(/certificate/);
});
