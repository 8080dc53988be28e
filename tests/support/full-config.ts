const url = 'http://127.0.0.1:9404/metrics';

/** A valid config with a key of every kind, for tests that change one part at a time. Nothing listens for it. */
export const FULL_CONFIG = {
  dataDir: './data',
  grafanaUrl: 'https://grafana.example.com',
  api: { token: 'one', requestsPerSecond: 50, scripts: { nightly: { role: 'Editor', tokenFile: 'secrets/nightly' } } },
  history: { prometheus: { url, basicAuth: { username: 'u', password: 'p' } } },
  clusters: {
    staging: {
      bootstrap: ['kafka-1:9092'],
      clientProperties: 'client.properties',
      allowLoadTests: 'MkU3OEVBNTcwNTJENDM2Qg',
      metrics: {
        exporters: [url],
        exporterAccess: { bearerToken: 'two', caFile: 'ca.pem' },
        names: { bytesIn: 'io_total{direction=~"in"}' },
        topicLabel: 'kafka_topic',
      },
      caps: { rate: '20MB/s', duration: '2h', diskPerBroker: '50GB', foreignTraffic: 0 },
      thresholds: { handlerIdleRatio: 0.25 },
      retest: { schedule: '0 3 * * SUN', timezone: 'Europe/Berlin', sizes: [100, '1kB'], profile: 'quick' },
      workers: {
        launcher: 'kubernetes',
        count: 2,
        max: 4,
        startTimeout: '90s',
        listen: '127.0.0.1:9465',
        runnerAddress: 'runner.example.com:9465',
        spark: { master: 'yarn', conf: { 'spark.executor.cores': 2 } },
        kubernetes: { image: 'headroom', labels: { team: 'a' }, pod: { nodeSelector: { pool: 'load' } } },
      },
    },
    production: {
      metrics: { prometheus: { url, selector: '{job="kafka"}', brokerLabel: 'pod', tenant: 'a', delay: '30s' } },
      limit: { from: 'staging' },
      combined: 'sum',
      expectedBrokers: 12,
      brokerIds: { 'kafka-1': 1 },
      hardware: { network: '2.5Gbit/s', disk: '2TB', diskThroughput: '250MB/s', cores: 8, pricePerMonth: 410 },
      labels: { team: 'payments' },
      setup: { kafkaVersion: '4.1', acks: 'all', replicationFactor: 3 },
      watch: { interval: '15s', window: '5m', maxLimitAge: '180d' },
    },
    edge: { metrics: { exporters: [url] }, limit: { file: 'limits/edge.json' } },
  },
};
