/** Lines of a broker's page that show its resources, for `ScriptedBroker`'s `extra`. */
const SOCKETS = 'kafka_server_socket_server_metrics';

/** Three threads for each listener, each with this value. */
const perThread = (name: string, byListener: Record<string, number>) =>
  Object.entries(byListener)
    .flatMap(([listener, value], at) =>
      [0, 1, 2].map(
        (thread) => `${SOCKETS}_${name}{listener="${listener}",networkProcessor="${3 * at + thread}"} ${value}`,
      ),
    )
    .join('\n');

export const threadsIdle = (byListener: Record<string, number>) => perThread('io_wait_ratio', byListener);

export const connections = (count: number) => perThread('connection_count', { CLIENTS: count / 3, REPLICATION: 0 });

export const openFiles = (count: number, most: number) => `process_open_fds ${count}\nprocess_max_fds ${most}`;

export const replicas = (count: number) => `kafka_server_replicamanager_partitioncount ${count}`;

export const logSizes = (bytes: number, partitions = 10) =>
  Array.from(
    { length: partitions },
    (_, at) => `kafka_log_log_size{topic="orders",partition="${at}"} ${bytes / partitions}`,
  ).join('\n');
