/** Why a trial is congested. The first two are also signs of congestion on a watched cluster. */
export const CONGESTION_CODES = {
  'handlers-busy': "A broker's request handlers are idle for less than the threshold.",
  'replicas-behind': 'An in-sync replica set is shrunk for more of the window than the threshold.',
  'falling-behind': 'Acknowledgments, replicas or consumers do not keep up with the offered rate.',
  'too-slow': 'The p99 produce latency is over the threshold.',
} as const;

/** Why a trial is inconclusive. */
export const INCONCLUSIVE_CODES = {
  'generator-limited': 'The load generator was the bottleneck.',
  quota: 'A Kafka quota held the load back.',
  'too-far': 'The round trip to the brokers held the readers back.',
  'worker-missing': 'A worker stopped answering.',
  'foreign-traffic': 'Other clients are using the cluster.',
  'metrics-missing': 'The metrics lack something that an answer needs.',
  'count-mismatch': 'The brokers counted another rate than they acknowledged.',
  'cluster-changed': "The cluster's brokers, leaders or settings changed during the run.",
  'too-few-batches': 'Too few batches were sent to tell a rate.',
} as const;

export type CongestionCode = keyof typeof CONGESTION_CODES;
export type InconclusiveCode = keyof typeof INCONCLUSIVE_CODES;

/** Why a run is refused, or ends without a result. */
export const RUN_CODES = {
  'not-offered': 'The config does not allow load tests on this cluster.',
  'not-confirmed': "The request does not confirm the test with the cluster's name.",
  declined: 'The user did not agree to the plan.',
  'cluster-busy': 'Another run is loading the cluster.',
  'key-reused': 'The idempotency key has started another test.',
  'over-cap': 'The run would exceed one of the caps in the config.',
  'deletion-disabled': 'The cluster would not delete the test topics.',
  'topic-refused': "The cluster's policy, or Kafka itself, refuses the test topics as they were asked for.",
  'disk-budget': "The run would write more than the brokers' disks may take.",
  'disk-floor': "The load was stopped, because a broker's free disk space was reaching its floor.",
  'impossible-workload': 'The workload cannot be run on this cluster.',
  'too-short-for-metrics': 'An observation is too short for the interval of the metrics.',
  'bad-csv': 'The CSV file of a replay cannot be read.',
  'bad-curve': 'The traffic to replay is not a usable curve.',
  'not-enough-data': 'The period to replay has too few samples.',
  'not-resumable': 'The run cannot be resumed.',
  'too-late': 'The runner was suspended when a scheduled search was due.',
  'congested-at-rest': 'The cluster is congested without any test.',
  'not-recovered': 'The cluster did not calm down after a trial.',
  'unsteady-cluster': 'The trials contradict each other.',
  'no-safe-rate': 'No trial at a message size gave a safe verdict.',
  'below-smallest-step': 'The limit lies below the smallest step of the search.',
  inconclusive: 'Too many trials in a row were inconclusive.',
  'set-up-error': 'The brokers answer with an error that no rate would avoid.',
  'load-setup': 'A request that prepares the load failed.',
  'lock-lost': "The run lost the cluster's lock.",
  'lock-name-taken': "Another client uses the name of the lock's consumer group.",
  stopped: 'The run, or the runner, was stopped.',
  'still-running': 'A run that was asked to stop has not ended yet.',
  'no-invitation': 'The run does not wait for workers that are started by hand.',
} as const;

/** The workers, and what launches them. */
export const WORKER_CODES = {
  'bad-launcher': 'The launcher that was asked for is not set up.',
  'bad-kubeconfig': 'The kubeconfig cannot be read.',
  'kubernetes-unreachable': 'The Kubernetes API gave no answer.',
  'kubernetes-refused': 'The Kubernetes API refused a request.',
  'job-left': "The workers' Job has not been deleted.",
  'workers-missing': 'Fewer workers came than were launched.',
  'worker-lost': 'A worker ended, or its connection broke.',
  'worker-failed': 'A worker failed in a way that has no code of its own.',
  'bad-call': 'A worker refused a call that is malformed, out of bounds or out of turn.',
  'worker-refused': 'The runner refused the worker.',
  'runner-unreachable': 'The worker cannot reach the runner.',
  'runner-lost': 'The worker lost its runner, and stopped its load.',
  'bad-load': 'A load has a figure that no load can have.',
  'bad-payload-file': 'The file of sample payloads cannot be used.',
  'too-few-samples': 'The payload file has too few samples to fill a batch.',
  'unreachable-compression': 'The compression ratio that was asked for cannot be reached.',
} as const;
