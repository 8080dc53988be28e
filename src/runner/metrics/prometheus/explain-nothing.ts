import { Failure } from '../../../core/base/failure';
import type { PrometheusConfig } from '../../config/metrics-schema';
import type { Series } from './api';

interface Attempt {
  config: PrometheusConfig;
  address: string;
  series: ReadonlyArray<Pick<Series, 'metric'>>;
  areAllDown: boolean;
}

/** Why an answer held no sample of any Kafka node. */
export function explainNothing({ config: { selector, brokerLabel }, address, series, areAllDown }: Attempt): Failure {
  const where = `${selector} in Prometheus at ${address}`;
  if (series.length === 0) {
    return new Failure('selector-matches-nothing', `No recent series matches ${where}. Check the selector.`);
  }
  if (series.every(({ metric }) => !metric[brokerLabel])) {
    const labelNames = Object.keys(series[0]?.metric ?? {}).filter((name) => name !== '__name__');
    const advice = `Set brokerLabel to one of: ${labelNames.join(', ')}`;
    return new Failure('broker-label-missing', `The series that match ${where} have no ${brokerLabel}. ${advice}.`);
  }
  if (areAllDown) {
    return new Failure('target-down', `Every target that matches ${where} is down.`);
  }
  const advice = 'Check the selector, or give your own metric names under metrics.names';
  return new Failure('no-kafka-metrics', `The targets that match ${where} have no known Kafka metrics. ${advice}.`);
}
