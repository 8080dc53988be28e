import { isAbsolute, relative, resolve } from 'node:path';
import { UsageError } from '../../../core/base/failure';
import type { FoundCluster } from '../../../core/metrics/discovery/clusters';

/** What `init` is told about one cluster, by flags or in answer to its questions. */
export interface Answers {
  name?: string;
  prometheus?: string;
  selector?: string;
  brokerLabel?: string;
  /** No flag sets it. */
  clusterLabels?: string[];
  tenant?: string;
  exporters?: string;
  bearerTokenFile?: string;
  username?: string;
  passwordFile?: string;
  caFile?: string;
  bootstrap?: string;
  clientProperties?: string;
  testCluster?: boolean;
  limitFrom?: string;
}

export function answersFor({ selector, brokerLabel, clusterLabels }: FoundCluster, flags: Answers): Answers {
  return { ...flags, selector, brokerLabel: flags.brokerLabel ?? brokerLabel, clusterLabels };
}

const listOf = (text: string) => text.split(/[\s,]+/).filter(Boolean);

/** Its refusals do not repeat the text, which may hold a secret. */
function parseUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError('bad-usage', 'The address of Prometheus or an exporter must begin with http:// or https://.');
  }
  if (url.username || url.password || url.search || url.hash) {
    const advice = 'Use --bearer-token-file, or --username with --password-file';
    throw new UsageError(
      'bad-usage',
      `An address with a login, ? or # may hold a secret, and is not taken. ${advice}.`,
    );
  }
  return url;
}

function exporterUrl(text: string): string {
  const url = parseUrl(text);
  return url.pathname === '/' ? `${url.origin}/metrics` : url.href;
}

/** A path is typed from the current folder, and read from the config's. One inside that folder can move with it. */
function pathFrom(folder: string, typed: string | undefined): string | undefined {
  if (typed === undefined || typed.startsWith('~/')) {
    return typed;
  }
  const inside = relative(folder, typed);
  return inside.startsWith('..') || isAbsolute(inside) ? resolve(typed) : inside;
}

function accessKeys({ bearerTokenFile, username, passwordFile, caFile }: Answers, folder: string) {
  return {
    bearerTokenFile: pathFrom(folder, bearerTokenFile),
    basicAuth: (username ?? passwordFile) && { username, passwordFile: pathFrom(folder, passwordFile) },
    caFile: pathFrom(folder, caFile),
  };
}

function metricsKeys(answers: Answers, folder: string) {
  const { prometheus, selector = '{}', brokerLabel, clusterLabels, tenant, exporters = '' } = answers;
  const access = accessKeys(answers, folder);
  if (prometheus !== undefined) {
    return {
      prometheus: {
        url: parseUrl(prometheus).href.replace(/\/$/, ''),
        selector,
        brokerLabel,
        clusterLabels,
        tenant,
        ...access,
      },
    };
  }
  return {
    exporters: [...new Set(listOf(exporters).map(exporterUrl))],
    exporterAccess: Object.values(access).some(Boolean) ? access : undefined,
  };
}

/** The cluster's keys for a config file in `folder`. They name the files that hold secrets, and hold none. */
export function clusterKeys(answers: Answers, folder: string) {
  return {
    metrics: metricsKeys(answers, folder),
    bootstrap: answers.bootstrap === undefined ? undefined : listOf(answers.bootstrap),
    clientProperties: pathFrom(folder, answers.clientProperties),
  };
}
