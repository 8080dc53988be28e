/** What is shipped. tests/extended/install.test.ts installs and runs it. */
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { isBuiltin } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { build } from 'esbuild';
import { dependencies, files, peerDependencies, version } from '../../package.json';
import { makeCertificate } from '../support/certificate';
import { tempFolder } from '../support/cli';

const ROOT = resolve(__dirname, '../..');
const ID = 'headroom-kafka-app';
const ZIP = `${ID}-${version}.zip`;
const TOKEN = 'glc_a-token-for-the-test';

const hash = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest('hex');
const unzip = (...args: string[]) => execFileSync('unzip', args, { maxBuffer: 1e8 });
const namesIn = (zip: string) => String(unzip('-Z1', zip)).trim().split('\n');

/** Stands in for Grafana's signing service. What it answers is no real signature. */
async function packageWith(token: string, ...args: string[]) {
  const out = tempFolder();
  const { key, cert, certFile } = makeCertificate(tempFolder());
  const requests = [];
  const service = createServer({ key, cert }, async (request, response) => {
    requests.push({ path: request.url, manifest: await json(request) });
    const isKnown = request.headers.authorization === `Bearer ${TOKEN}`;
    response.writeHead(isKnown ? 200 : 401).end(isKnown ? 'the signed manifest' : '{"message":"Invalid token"}');
  }).listen(0, '127.0.0.1');
  await once(service, 'listening');
  const env = {
    GRAFANA_ACCESS_POLICY_TOKEN: token,
    GRAFANA_COM_URL: `https://127.0.0.1:${service.address().port}/api`,
    NODE_EXTRA_CA_CERTS: certFile,
  };
  const result = await new Promise((done) =>
    execFile(
      process.execPath,
      ['scripts/package-plugin.mjs', '--out', out, ...args],
      { cwd: ROOT, env },
      (error, stdout, stderr) => done({ exitCode: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
  service.close();
  return { ...result, requests, out, zip: join(out, ZIP) };
}

test('the bundles that Node runs load exactly the packages that are dependencies', async () => {
  const entryPoints = ['runner/cli', 'runner/worker', 'runner/report', 'lab/demo', 'lab/supervisor', 'preview/server'];
  const { metafile } = await build({
    entryPoints: entryPoints.map((name) => join(ROOT, `dist/${name}.js`)),
    ...{
      bundle: true,
      platform: 'node',
      packages: 'external',
      write: false,
      outdir: 'unused',
      metafile: true,
      logLevel: 'error',
    },
  });
  // The lab resolves tsx only when it runs from source.
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  const loaded = imports.filter(({ kind }) => kind !== 'require-resolve').map(({ path }) => path);
  const names = loaded.filter((path) => !isBuiltin(path)).map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  expect(new Set(names)).toEqual(new Set(Object.keys({ ...dependencies, ...peerDependencies })));
  expect(files).toEqual(
    expect.arrayContaining([...entryPoints.map((name) => `dist/${name.split('/')[0]}`), `dist/${ID}`, 'schemas']),
  );
});

test('without a token the zip is unsigned, and has one folder that is named by the id', async () => {
  const { exitCode, output, requests, zip } = await packageWith('');
  expect({ exitCode, output, requests }).toEqual({
    exitCode: 0,
    output: expect.stringContaining('unsigned'),
    requests: [],
  });

  const names = namesIn(zip);
  const needed = ['plugin.json', 'module.js', 'README.md', 'LICENSE', 'panel/plugin.json', 'panel/module.js'];
  expect(names).toEqual(expect.arrayContaining(needed.map((name) => `${ID}/${name}`)));
  expect(names.filter((name) => !name.startsWith(`${ID}/`) || name.includes('MANIFEST'))).toEqual([]);
  expect(JSON.parse(unzip('-p', zip, `${ID}/plugin.json`))).toMatchObject({ id: ID, info: { version } });
  const { screenshots } = JSON.parse(unzip('-p', zip, `${ID}/plugin.json`)).info;
  expect(screenshots.length).toBeGreaterThan(1);
  for (const { path } of screenshots) {
    expect(unzip('-p', zip, `${ID}/${path}`).equals(readFileSync(join(ROOT, 'docs/images', basename(path))))).toBe(
      true,
    );
  }
  const changelog = String(unzip('-p', zip, `${ID}/CHANGELOG.md`));
  expect([changelog.includes('## 0.1.0'), changelog.includes('](docs/')]).toEqual([true, false]);
  expect(readFileSync(`${zip}.sha1`, 'utf8').trim()).toBe(hash('sha1', readFileSync(zip)));
});

test('with a token, what was signed is every file of the zip', async () => {
  const { exitCode, output, requests, zip } = await packageWith(TOKEN, '--rootUrls', 'https://grafana.example.com');
  expect(exitCode).toBe(0);
  expect(output).not.toContain(TOKEN);
  expect(String(unzip('-p', zip, `${ID}/MANIFEST.txt`))).toBe('the signed manifest');

  const zipped = namesIn(zip).filter((name) => !/(\/|MANIFEST\.txt)$/.test(name));
  const hashes = zipped.map((name) => [name.slice(ID.length + 1), hash('sha256', unzip('-p', zip, name))]);
  expect(requests).toMatchObject([
    { path: '/api/plugins/ci/sign', manifest: { plugin: ID, version, rootUrls: ['https://grafana.example.com'] } },
  ]);
  expect(requests[0].manifest.files).toEqual(Object.fromEntries(hashes));
});

test('a refused token leaves no zip, and is not printed', async () => {
  const { exitCode, output, out } = await packageWith('glc_a-wrong-token');
  expect({ exitCode, output }).toEqual({ exitCode: 1, output: expect.stringContaining('Invalid token') });
  expect(output).not.toContain('glc_a-wrong-token');
  expect(readdirSync(out)).toEqual([]);
});
