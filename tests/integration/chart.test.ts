/** What needs no Helm. tests/extended/chart.test.ts installs the chart and runs its pods. */
import { execFileSync } from 'node:child_process';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { makeCertificate } from '../../charts/kafka-headroom/files/setup/certificate';
import schema from '../../charts/kafka-headroom/values.schema.json';
import { version } from '../../package.json';
import openApi from '../../schemas/openapi.json';
import { CHART } from '../support/chart/helm';
import { tempFolder } from '../support/cli';

const read = (name) => readFileSync(join(CHART, name), 'utf8');

test("it has the package's version", () => {
  expect(parse(read('Chart.yaml'))).toMatchObject({ version, appVersion: version });
});

test('its schema takes the default values', () => {
  const ajv = new Ajv();
  ajv.validate(schema, parse(read('values.yaml')));
  expect(ajv.errors).toBeNull();
});

test('its links lead to the rules and dashboards', () => {
  expect(parse(read('files/rules.yaml')).groups).not.toEqual([]);
  expect(JSON.parse(read('files/dashboards/fleet.json')).uid).toBe('kafka-headroom-fleet');
});

test('its probes ask routes that need no token', () => {
  const paths = [...read('templates/statefulset.yaml').matchAll(/httpGet: { path: ([^,]+)/g)].map(([, path]) => path);
  expect(paths.map((path) => openApi.paths[path].get.security)).toEqual([[], [], []]);
});

test.each(['2027-01-01', '2045-06-01'])('the certificate that a pod makes on %s passes the strictest check', (day) => {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.parse(day));
  const long = `${'n'.repeat(50)}.${'s'.repeat(63)}.svc`;
  const files = makeCertificate(['runner.kafka.svc', '*.runner-headless.kafka.svc', long, `${long}.cluster.local`]);
  clock.mockRestore();
  const cwd = tempFolder();
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(cwd, name), text));
  const verify = (host, years) => () => {
    const at = Date.parse(day) / 1000 + years * 365 * 86_400;
    const line = `verify -x509_strict -purpose sslserver -attime ${at} -verify_hostname ${host} -CAfile ca.crt tls.crt`;
    execFileSync('openssl', line.split(' '), { cwd, stdio: 'pipe' });
  };
  expect(verify('runner.kafka.svc', 0)).not.toThrow();
  expect(verify('runner-1.runner-headless.kafka.svc', 9)).not.toThrow();
  expect(verify('other.kafka.svc', 0)).toThrow(/mismatch/i);
  expect(verify(long, 11)).toThrow(/expired/);
  expect(new X509Certificate(files['tls.crt']).checkPrivateKey(createPrivateKey(files['tls.key']))).toBe(true);
});
