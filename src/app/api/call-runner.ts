import type { Replies } from '../../core/api/route-replies';
import { toHttp, type Input, type RouteName } from '../../core/api/routes';
import { READ_TIMEOUT_SECONDS, requestGrafana } from '../grafana/request';
import { PLUGIN_ID } from '../grafana/settings';
import { explain, NOT_A_RUNNER } from './failure';

/** For what makes the runner ask Kafka or Prometheus first. */
const SLOW_TIMEOUT_SECONDS = 90;
/** These give what the runner holds already. The pages poll them, and a long silence must show as a lost runner. */
const QUICK_READS: RouteName[] = [
  'me',
  'clusters',
  'cluster',
  'findings',
  'alerts',
  'running',
  'runs',
  'run',
  'limits',
  'events',
];

/** A key that tells a route's reply from a login page, or from another service at a mistyped address. */
const TELLTALES: { [Name in RouteName]?: keyof Replies[Name] } = {
  me: 'product',
  clusters: 'clusters',
  cluster: 'brokers',
  history: 'points',
  findings: 'clusters',
  running: 'running',
  runs: 'items',
  run: 'trials',
  limits: 'items',
  events: 'items',
  alerts: 'rules',
  canLose: 'outcomes',
  advice: 'steps',
  sizing: 'brokers',
  fit: 'clusters',
  rolling: 'steps',
  estimate: 'evidence',
  forecast: 'peaks',
  drift: 'traits',
  comparison: 'parts',
  runFile: 'text',
};

/** Calls a route of the runner through Grafana's proxy. It rejects only with a RequestFailure. */
export async function callRunner<Name extends RouteName>(name: Name, input: Input<Name>): Promise<Replies[Name]> {
  const { method, path, body } = toHttp(name, input);
  const timeoutSeconds = QUICK_READS.includes(name) ? READ_TIMEOUT_SECONDS : SLOW_TIMEOUT_SECONDS;
  const request = { url: `/api/plugin-proxy/${PLUGIN_ID}/runner/${path}`, method, data: body };
  const answer = await requestGrafana(request, timeoutSeconds).catch((error) =>
    Promise.reject(explain(error, timeoutSeconds)),
  );
  const telltale = TELLTALES[name];
  if (typeof answer !== 'object' || answer === null || (telltale && !(telltale in answer))) {
    throw NOT_A_RUNNER;
  }
  return answer as Replies[Name];
}
