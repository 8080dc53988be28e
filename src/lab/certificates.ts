import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { LOOPBACK } from './ports';
import { runOrThrow } from './run-program';

/** PEM files. Each keystore holds a private key and its certificate. */
export interface Certificates {
  caFile: string;
  brokerKeystore: string;
  clientKeystore: string;
}

/** A new private CA, a certificate for brokers on loopback, and one for a client whose common name is `user`. */
export async function makeCertificates(folder: string, user: string): Promise<Certificates> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = (name: string) => path.join(folder, name);
  const request = (name: string, subject: string, more: string[] = []) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const args = ['req', '-x509', '-days', '365', ...key, '-out', `${name}.crt`, '-subj', `/CN=${subject}`, ...more];
    return runOrThrow('openssl could not make a certificate.', 'openssl', args, { cwd: folder });
  };
  const issue = async (name: string, subject: string, more: string[] = []) => {
    const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
    await request(name, subject, [...signed, ...more]);
    const parts = await Promise.all([readFile(file(`${name}.key`)), readFile(file(`${name}.crt`))]);
    await writeFile(file(`${name}.pem`), Buffer.concat(parts));
    return file(`${name}.pem`);
  };
  await request('ca', 'Kafka Headroom lab CA');
  return {
    caFile: file('ca.crt'),
    brokerKeystore: await issue('broker', 'broker', ['-addext', `subjectAltName=IP:${LOOPBACK}`]),
    clientKeystore: await issue('client', user),
  };
}
