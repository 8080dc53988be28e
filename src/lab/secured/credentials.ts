import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { type Certificates, makeCertificates } from '../certificates';
import { runOrThrow } from '../run-program';

const USER = 'headroom';
export const SCRAM = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

export interface Credentials extends Certificates {
  user: string;
  password: string;
}

export async function makeCredentials(folder: string): Promise<Credentials> {
  const certificates = await makeCertificates(path.join(folder, 'credentials'), USER);
  return { ...certificates, user: USER, password: randomBytes(16).toString('hex') };
}

export async function addScramUser(javaArgs: string[], broker: string, { user, password }: Credentials): Promise<void> {
  const alter = ['--bootstrap-server', broker, '--alter', '--entity-type', 'users', '--entity-name', user];
  const add = (tool: string, mechanism: string) => {
    const args = [...javaArgs, tool, ...alter, '--add-config', `${mechanism}=[password=${password}]`];
    return runOrThrow(`Kafka could not add a ${mechanism} user.`, 'java', args, { timeoutMs: 120_000 });
  };
  // One request for each mechanism, because Kafka refuses to alter a user twice in one.
  const additions = SCRAM.map((mechanism) =>
    add('org.apache.kafka.tools.ConfigCommand', mechanism).catch((error: Error) =>
      // Older versions have the tool in another package.
      error.message.includes('ClassNotFound') ? add('kafka.admin.ConfigCommand', mechanism) : Promise.reject(error),
    ),
  );
  await Promise.all(additions);
}
