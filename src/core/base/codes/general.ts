/** Commands, the config, and the files that they name. */
export const USAGE_CODES = {
  'bad-usage': 'The arguments or flags of a command do not fit.',
  'bad-quantity': 'A size, rate or duration cannot be read.',
  'bad-config': 'The config cannot be read, or has a mistake.',
  'bad-selector': 'The text is not a Prometheus series selector.',
  'bad-listen-address': 'The text is not an address to listen on.',
  'bad-client-properties': 'A Kafka client properties file cannot be used.',
  'bad-secret-file': 'A file that holds a secret cannot be read.',
  'bad-limit-file': 'A limit file cannot be read, or has a mistake.',
  'limit-implausible': 'A stored limit has figures that cannot be right.',
  'too-large': 'A file or a request is larger than the runner reads.',
  'file-exists': 'The file to be written exists already.',
  'cannot-write': 'A file cannot be written.',
  'input-ended': 'Standard input ended before a question was answered.',
  'unknown-cluster': 'The config has no such cluster.',
  'unknown-run': 'There is no such run.',
  'unknown-limit': 'There is no such limit.',
  'no-run': 'There has been no run on the cluster.',
  'limit-in-file': 'The cluster takes its limit from a file, which the command does not change.',
  'limit-elsewhere': 'The config gives the cluster the limit of a file or of another cluster.',
  'internal-error': 'Something failed that nobody expected.',
} as const;

/** The runner's HTTP server. */
export const API_CODES = {
  'config-refused': 'A changed config, token or certificate is bad, so the runner goes on with the one before.',
  'restart-needed': 'The config has a change that only a restart can make.',
  'certificate-expiring': "The API's certificate has expired, or soon will.",
  'replica-unreachable': 'Another runner of the same config does not answer.',
  'replica-differs': "Another runner's config, release or clock differs, or its records cannot be copied.",
  'cannot-listen': 'The port cannot be opened.',
  'token-required': 'The API would be open to other hosts without a token.',
  'bad-request': "The request does not fit its route's schema.",
  'bad-token': 'The token is missing or wrong.',
  'no-user': 'The request does not say which Grafana user makes it.',
  forbidden: "The caller's role does not allow it.",
  'read-only': 'The config has no token, so the API changes nothing.',
  'foreign-host': 'A runner on loopback was addressed by another name, or by a web page.',
  'not-found': 'There is no such route.',
  'too-many-requests': 'The caller makes more requests than the config allows.',
} as const;

/** Connecting and logging in to Kafka. */
export const KAFKA_CODES = {
  'broker-unreachable': 'A broker gave no answer.',
  'malformed-response': "A broker's response cannot be decoded.",
  'wrong-protocol': 'The listener speaks another security protocol.',
  'wrong-mechanism': 'The listener does not offer the SASL mechanism.',
  'wrong-credentials': 'The broker refused the user name or password, or the token endpoint the client.',
  'untrusted-certificate': "The broker's certificate is not trusted.",
  'wrong-host-name': "The broker's certificate is for another host name.",
  'client-certificate-refused': "The broker wants a client certificate, or refused the runner's.",
  'token-unavailable': 'The OAuth token endpoint gave no token.',
  'token-refused': 'The broker refused the OAuth token or the IAM login.',
  'no-aws-credentials': 'No AWS credentials, or no region, could be found to sign with.',
  'missing-acl': "The runner's Kafka user lacks an ACL.",
} as const;

/** The runner's database. */
export const STORE_CODES = {
  'store-unavailable': 'The database cannot be opened or written to.',
  'store-damaged': 'The database is damaged.',
  'store-lost': 'The database is gone from a data folder that had one.',
  'store-replaced': "The database's file was removed or replaced while it was open.",
  'store-too-new': 'The data was stored by a newer version.',
  'store-failed': 'A run cannot go on without its database.',
  'record-damaged': 'One stored record is damaged.',
} as const;

/** The demo, and the lab of local brokers behind it. */
export const LAB_CODES = {
  'not-built': 'A part of the product has not been built.',
  'program-missing': 'A program that the lab needs is not installed.',
  'demo-failed': 'The demo cannot go on.',
  'bad-lab-option': 'An option of the lab cannot be read.',
  'bad-service': 'The Compose example has no such service.',
  'bad-link': 'A link of the Compose example is not a pair of addresses.',
  'brokers-missing': "Some of the Compose example's brokers are not up yet.",
} as const;
