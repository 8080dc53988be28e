// A JVM that maps Kafka's classes from a class-data sharing archive starts about a third sooner. Set-up makes one for
// the default version; a lab without one works the same.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { cachedFolder, cachePath } from '../cache';
import { runOrThrow, runProgram } from '../run-program';

const ARCHIVE = 'classes.jsa';

/** An archive fits only the JVM build that made it. */
async function folderName(kafkaVersion: string): Promise<string> {
  const { stdout } = await runProgram('java', ['-Xinternalversion']);
  return `classes-${kafkaVersion}-${createHash('sha256').update(stdout).digest('hex').slice(0, 12)}`;
}

export async function classArchiveFlags(kafkaVersion: string): Promise<string[]> {
  const archive = path.join(cachePath(await folderName(kafkaVersion)), ARCHIVE);
  return existsSync(archive) ? [`-XX:SharedArchiveFile=${archive}`] : [];
}

/** `rehearse` starts and stops one node with the given JVM flags, which record the classes that it loads. */
export async function ensureClassArchive(
  kafkaVersion: string,
  classPath: string,
  rehearse: (jvmArgs: string[]) => Promise<void>,
): Promise<void> {
  await cachedFolder(await folderName(kafkaVersion), async (draft) => {
    const list = path.join(draft, 'classes.txt');
    await rehearse([`-XX:DumpLoadedClassList=${list}`]);
    // The node was killed, so the last line may be cut short.
    const recorded = await readFile(list, 'utf8');
    await writeFile(list, recorded.slice(0, recorded.lastIndexOf('\n') + 1));
    const files = [`-XX:SharedClassListFile=${list}`, `-XX:SharedArchiveFile=${path.join(draft, ARCHIVE)}`];
    const args = ['-Xshare:dump', '-Xmx512m', '-XX:+UseSerialGC', ...files, '-cp', classPath];
    await runOrThrow("Java could not archive Kafka's classes.", 'java', args);
    await rm(list);
  });
}
