// The pod's first step: gives the chart's empty Secrets a token and a certificate, unless they have them already.
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { existsSync, readFileSync } = require('node:fs');
const { request } = require('node:https');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArgs } = require('node:util');
const { makeCertificate } = require('./certificate');

const CONFLICT = 409;
const REQUEST_MS = 30_000;

const text = { type: 'string' };
const { values: flags } = parseArgs({
  options: { account: text, mounts: text, api: text, tls: text, host: { ...text, multiple: true } },
});

async function callApi(method, name, body) {
  const read = (file) => readFileSync(join(flags.account, file), 'utf8');
  const call = request({
    ...{ method, host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT },
    path: `/api/v1/namespaces/${read('namespace')}/secrets/${name}`,
    headers: { authorization: `Bearer ${read('token')}`, 'content-type': 'application/merge-patch+json' },
    ca: read('ca.crt'),
    signal: AbortSignal.timeout(REQUEST_MS),
  }).end(JSON.stringify(body));
  const [response] = await once(call, 'response');
  const answer = await json(response);
  if (response.statusCode >= 300 && response.statusCode !== CONFLICT) {
    throw new Error(answer.message);
  }
  return answer;
}

/** A write names the version that was read. So of two replicas that start together, one wins and the other reads again. */
async function fill(name, key, make) {
  for (let secret; !(secret = await callApi('GET', name)).data?.[key];) {
    await callApi('PATCH', name, {
      metadata: { resourceVersion: secret.metadata.resourceVersion },
      stringData: make(),
    });
  }
}

async function main() {
  const lacking = [
    { folder: 'api', key: 'token', make: () => ({ token: randomBytes(32).toString('hex') }) },
    { folder: 'tls', key: 'tls.key', make: () => makeCertificate(flags.host) },
  ].filter((secret) => flags[secret.folder] && !isMounted(secret));
  for (const { folder, key, make } of lacking) {
    await fill(flags[folder], key, make);
    console.log(`Secret ${flags[folder]} is filled. The kubelet mounts it within about a minute.`);
  }
  while (!lacking.every(isMounted)) {
    await sleep(250);
  }
}

function isMounted({ folder, key }) {
  return existsSync(join(flags.mounts, folder, key));
}

main().catch((error) => {
  console.error(`Could not fill the chart's Secrets through the Kubernetes API: ${error.message}`);
  process.exitCode = 1;
});
