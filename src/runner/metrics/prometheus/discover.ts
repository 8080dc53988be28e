import { Failure } from '../../../core/base/failure';
import { RECENT, readTargets, type Target, TargetQueries } from '../../../core/metrics/discovery/targets';
import { oneOf, parseSelector } from '../../../core/metrics/selector';
import { Vocabulary } from '../../../core/metrics/vocabulary';
import type { PrometheusServer } from '../../config/metrics-schema';
import { PrometheusApi, QueryTooBig } from './api';

const isBroker = ({ role }: Target) => role === 'broker';

function withAdvice(error: unknown): unknown {
  if (!(error instanceof QueryTooBig)) {
    return error;
  }
  const narrow = `look at a part of it with --selector, such as '{namespace="kafka"}'`;
  const advice = error.wasSlow
    ? `Try again when it is less busy, raise its --query.timeout, or ${narrow}`
    : `Raise that limit (in Prometheus, --query.max-samples), or ${narrow}`;
  return new Failure(error.code, `${error.message} ${advice}.`);
}

async function explainNoKafka(api: PrometheusApi, queries: TargetQueries, selector: string | undefined) {
  const where = `Prometheus at ${api.address}`;
  const count = (await api.query(queries.anything()))[0]?.value?.[1];
  if (count !== undefined) {
    const advice =
      'Run the JMX exporter on the brokers, and have it scraped: kafka-exporter alone shows only offsets. For names of your own, see docs/metrics.md';
    const message = `None of the targets of ${where} (${count}) has a Kafka broker's metrics under a known naming. ${advice}.`;
    return new Failure('no-kafka-metrics', message);
  }
  return selector === undefined
    ? new Failure(
        'prometheus-empty',
        `${where} scrapes nothing. Add the brokers to its scrape_configs, or give the address of the one that has them. A shared server needs --tenant.`,
      )
    : new Failure('selector-matches-nothing', `No recent series matches ${selector} in ${where}. Check the selector.`);
}

/** Kafka's nodes, and whatever else their jobs scrape. It fails where there is no broker, and on a partial answer. */
export async function findTargets(server: PrometheusServer, selector: string | undefined): Promise<Target[]> {
  const api = new PrometheusApi(server);
  const queries = new TargetQueries(new Vocabulary(), parseSelector(selector ?? '{}').matchers);
  const ask = async (all: string[]) => (await Promise.all(all.map((query) => api.query(query)))).flat();
  // Each costs more than the one before. The last are for a server that has stopped scraping, and still has a history.
  const attempts = [
    [...queries.kafka(RECENT), queries.down()],
    queries.kafka(RECENT, { withTopics: true }),
    queries.kafka('1d'),
    queries.kafka('30d'),
  ];
  try {
    await api.timeMs();
    for (const attempt of attempts) {
      const rows = await ask(attempt);
      if (readTargets(rows).some(isBroker)) {
        const jobs = oneOf(
          'job',
          rows.map(({ metric }) => metric.job ?? ''),
        );
        return readTargets([...rows, ...(await api.query(queries.beside(jobs)))]);
      }
    }
    throw await explainNoKafka(api, queries, selector);
  } catch (error) {
    throw withAdvice(error);
  } finally {
    api.close();
  }
}
