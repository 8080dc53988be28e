import type { KafkaConnection } from '../../kafka/client';
import type { Security } from '../../kafka/security';
import { readSasl } from './client-sasl';
import { readTls } from './client-tls';
import { PropertiesFile } from './properties-file';
import type { ClusterConfig } from './schema';

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'];

/** The security settings in a Kafka client's properties file. Its other keys are passed over. MSK's addresses tell the region. */
export function readClientProperties(path: string, bootstrap: string[] = []): Security {
  const file = new PropertiesFile(path);
  const protocol = file.get('security.protocol')?.toUpperCase();
  // Kafka would take a missing protocol for PLAINTEXT, which cannot be what someone who names this file wants.
  if (protocol === undefined || !PROTOCOLS.includes(protocol)) {
    throw file.refusal(`security.protocol must be set to one of ${PROTOCOLS.join(', ')}.`);
  }
  return {
    ...(protocol.endsWith('SSL') && { tls: readTls(file) }),
    ...(protocol.startsWith('SASL') && { sasl: readSasl(file, bootstrap) }),
  };
}

/**
 * The only way from a cluster's config to its brokers. Null if it names none. The files are read at each call, so
 * rotated credentials need no restart.
 */
export function connectionOf({ bootstrap, clientProperties }: ClusterConfig): KafkaConnection | null {
  return bootstrap ? { bootstrap, ...(clientProperties && readClientProperties(clientProperties, bootstrap)) } : null;
}

/** Whether workers would be sent a password, a client secret, a token or a private key. */
export function holdsSecrets(cluster: ClusterConfig): boolean {
  try {
    const connection = connectionOf(cluster);
    return Boolean(connection?.sasl ?? connection?.tls?.key);
  } catch {
    // Connecting reports what is wrong with the file. Until that is mended, nothing shows that it holds no secret.
    return true;
  }
}
