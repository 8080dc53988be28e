import { Vocabulary } from '../../core/metrics/vocabulary';
import type { ClusterConfig } from '../config/schema';
import { ExporterSource } from './exporter-source';
import { PrometheusSource } from './prometheus/source';
import type { MetricsSource, SourceOptions } from './source';

export function openSource({ metrics }: Pick<ClusterConfig, 'metrics'>, options: SourceOptions): MetricsSource {
  const vocabulary = new Vocabulary(metrics.names, metrics.topicLabel);
  return metrics.prometheus
    ? new PrometheusSource(metrics.prometheus, vocabulary, options)
    : new ExporterSource(metrics.exporters ?? [], metrics.exporterAccess, vocabulary, options);
}
