import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Document, isScalar, parseDocument, stringify, visit } from 'yaml';

/** This file runs as part of dist/runner/cli.js. */
const SCHEMA_URL = pathToFileURL(resolve(__dirname, '../../schemas/config.schema.json'));

/** Or it would be read as an environment variable. */
const literal = (text: string) => text.replaceAll('${', () => '$${');

export const newConfigText = (tokenFile: string) => `# yaml-language-server: $schema=${SCHEMA_URL.href}
# Every key is in docs/reference/configuration.md. Paths start at this file's folder.

# Runs, limits and history. Keep it on a local disk.
dataDir: ./data

api:
  # The token for Grafana's plugin. Scripts get their own: see docs/security.md.
  tokenFile: ${stringify(literal(tokenFile), { blockQuote: false, lineWidth: 0 }).trimEnd()}
  # For a Grafana or Prometheus on another host: tls: { certFile: tls.crt, keyFile: tls.key }

clusters:
`;

const COMMENTS = new Map<unknown, string>([
  ['selector', 'It must match the brokers of this cluster, and of no other.'],
  ['clusterLabels', 'Its brokers differ in a label that is left out here, and were found to be one cluster.'],
  ['exporters', 'One for each broker.'],
  ['clientProperties', 'TLS and SASL settings, with their secrets.'],
  [
    'allowLoadTests',
    'Lets tests overload the Kafka cluster with this id. Remove it if anyone comes to depend on the cluster.',
  ],
  ['limit', 'Judged by the limit that is measured there.'],
]);

interface Keys {
  allowLoadTests?: string;
}

function nodeOf(keys: Keys) {
  const cluster = new Document().createNode(keys);
  visit(cluster, {
    Pair(_, { key }) {
      if (isScalar(key) && COMMENTS.has(key.value)) {
        key.commentBefore = ` ${COMMENTS.get(key.value)}`;
      }
    },
    Scalar(_, scalar) {
      scalar.value = literal(String(scalar.value));
    },
  });
  if (keys.allowLoadTests === undefined) {
    cluster.commentBefore = ' No load is ever sent to a cluster without allowLoadTests.';
  }
  return cluster;
}

/** A config file's text with more clusters. Comments and `${NAME}` in the old text stay. */
export function withClusters(oldText: string, clusters: ReadonlyArray<{ name: string; keys: Keys }>): string {
  const document: Document = parseDocument(oldText);
  if (!document.get('clusters')) {
    document.set('clusters', document.createNode({}));
  }
  clusters.forEach(({ name, keys }) => document.addIn(['clusters'], document.createPair(name, nodeOf(keys))));
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
