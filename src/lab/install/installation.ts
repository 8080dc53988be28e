import { classArchiveFlags } from './class-archive';
import { exporterJar, kafkaClassPath } from './jars';
import type { LabSettings } from '../options';
import { controllerTemplate } from '../storage';

/** The jars come from Maven Central with their checksums, so verifying their bytecode at each start buys nothing. */
const SKIP_VERIFICATION = ['-XX:+UnlockDiagnosticVMOptions', '-XX:-BytecodeVerificationRemote'];

export interface Installation {
  classPath: string;
  exporterJar: string;
  controllerTemplate: string;
  /** Flags that shorten start-up and change nothing after it. */
  startupFlags: string[];
}

/** Fetches or makes whatever these versions need and the cache lacks. */
export async function install(
  { kafkaVersion, exporterVersion }: Pick<LabSettings, 'kafkaVersion' | 'exporterVersion'>,
  signal?: AbortSignal,
): Promise<Installation> {
  const classPath = await kafkaClassPath(kafkaVersion, signal);
  return {
    classPath,
    exporterJar: await exporterJar(exporterVersion, signal),
    controllerTemplate: await controllerTemplate(kafkaVersion, classPath, signal),
    startupFlags: [
      '-XX:+IgnoreUnrecognizedVMOptions',
      ...SKIP_VERIFICATION,
      ...(await classArchiveFlags(kafkaVersion)),
    ],
  };
}
