import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { tempFolder } from './cli';

export const EXAMPLES = resolve(__dirname, '../../examples');

/** The objects of examples/kubernetes, by kind. */
export const MANIFESTS = Object.fromEntries(
  readdirSync(join(EXAMPLES, 'kubernetes'))
    .flatMap((file) => parseAllDocuments(readFileSync(join(EXAMPLES, 'kubernetes', file), 'utf8')))
    .map((document) => [document.get('kind'), document.toJS()]),
);

/** Lays the pod's volumes out under a new folder, as a kubelet would, and moves the config's paths there. */
export function mountVolumes(secrets: Record<string, Record<string, string>>): string {
  const root = tempFolder();
  const { containers, volumes } = MANIFESTS.Deployment.spec.template.spec;
  const { metadata, data } = MANIFESTS.ConfigMap;
  for (const { name, mountPath } of containers[0].volumeMounts) {
    const { secret, configMap } = volumes.find((volume) => volume.name === name);
    const files = configMap?.name === metadata.name ? data : secret ? secrets[secret.secretName] : {};
    for (const [key, text] of Object.entries<string>(files)) {
      const file = join(root, mountPath, key);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, configMap ? text.replace(/(=|: )\//g, `$1${root}/`) : text);
    }
  }
  return join(root, 'etc/kafka-headroom/kafka-headroom.yaml');
}
