import { runOrThrow } from '../../src/lab/run-program';

/** Makes keytool write PKCS12 as Java did before 8u301. */
export const OLD_CIPHERS = ['-J-Dkeystore.pkcs12.legacy'];

const QUICK_START = ['-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];

/** Runs these command lines in turn. No argument may hold a space. */
export async function keytool(cwd: string, lines: string[], flags: string[] = []): Promise<void> {
  for (const line of lines) {
    await runOrThrow(`keytool ${line} failed.`, 'keytool', [...QUICK_START, ...flags, ...line.split(' ')], { cwd });
  }
}
