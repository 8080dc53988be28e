import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { runProgram } from '../../../src/lab/run-program';
import { tempFolder } from '../cli';
import { fromCondaForge } from '../conda';

export const CHART = resolve(__dirname, '../../../charts/kafka-headroom');
/** Helm 4 applies objects on the server, and Helm 3 merges them itself. */
export const HELM_VERSIONS = ['4.2.0', '3.15.1'];

export async function findHelm(version = HELM_VERSIONS[0]): Promise<string> {
  return join(await fromCondaForge(`helm-${version}`, [`kubernetes-helm=${version}`]), 'bin/helm');
}

export interface HelmOptions {
  values?: object;
  version?: string;
  /** Without one, Helm knows of no cluster, not even that of this machine's user. */
  kubeconfig?: string;
}

/** Its standard output. Rejects with its standard error. */
export async function helm(args: string[], { values, version, kubeconfig }: HelmOptions = {}): Promise<string> {
  const folder = tempFolder();
  const file = (name: string, content: object) => {
    writeFileSync(join(folder, name), JSON.stringify(content), { mode: 0o600 });
    return join(folder, name);
  };
  const more = [
    ...['--kubeconfig', kubeconfig ?? file('kubeconfig', { apiVersion: 'v1', kind: 'Config' })],
    ...(values ? ['--values', file('values.json', values)] : []),
  ];
  const { exitCode, stdout, stderr } = await runProgram(await findHelm(version), [...args, ...more]);
  if (exitCode !== 0) {
    throw new Error(stdout + stderr.replace(/.*found symbolic link.*\n/g, ''));
  }
  return stdout;
}

/** The objects of the release `kafka-headroom`, as a GitOps tool renders them: without a cluster. */
export async function render(namespace: string, values: object, flags: string[] = []) {
  const text = await helm(['template', 'kafka-headroom', CHART, '--namespace', namespace, ...flags], { values });
  return parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);
}
