import { z } from 'zod';
import type { HostSettings } from '../../core/hosts/targets';
import { parseSelector } from '../../core/metrics/selector';
import { scalarText } from './values';

/** `metrics.prometheus.hosts`: how to find the brokers' machines where their labels do not tell. */
export function hostsSchema(selector: z.ZodType<string>, labelName: z.ZodType<string>) {
  return z.strictObject({
    enabled: z
      .boolean()
      .default(true)
      .describe('Whether to read node_exporter, cAdvisor and kubelet series. By default, true.'),
    selector: selector.optional().describe('Label matchers that every host series must meet, such as a site.'),
    label: labelName.optional().describe('A label that has the same value on a broker and on its node_exporter.'),
    names: z
      .record(z.string(), scalarText)
      .default({})
      .describe("Each broker's machine, by the broker's name: the instance of its node_exporter, or its host name."),
    mountpoints: z
      .array(z.string().regex(/^\//, 'must begin with /'))
      .default([])
      .describe("Where the file systems with Kafka's logs are mounted."),
    device: z.string().min(1).optional().describe("The network device that carries Kafka's traffic."),
  });
}

interface WithHosts {
  hosts: z.output<ReturnType<typeof hostsSchema>>;
  brokerLabel: string;
  clusterLabels: string[];
}

/** Null if host series are not to be read. */
export function hostSettingsOf({ hosts, brokerLabel, clusterLabels }: WithHosts): HostSettings | null {
  const { enabled, selector = '', mountpoints, ...rest } = hosts;
  const paths = mountpoints.map((path) => path.replace(/(?<=.)\/+$/, ''));
  return enabled
    ? { ...rest, selector: parseSelector(selector).matchers, mountpoints: paths, brokerLabel, clusterLabels }
    : null;
}
