import type { z } from 'zod';
import * as question from './answer-requests';
import * as request from './requests';
import type { Role } from './roles';

export const API_PREFIX = '/api/v1';

export interface Route {
  method: 'GET' | 'POST';
  /** Under API_PREFIX on the runner, and under `runner/` on Grafana's proxy. */
  path: string;
  /** The least that may call it. */
  role: Role;
  input: z.ZodType;
}

/**
 * Every route of the API. The runner, the proxy routes of plugin.json and the tests follow this table.
 * Grafana can tell routes apart only by how they begin, so POSTs with the same first segment must have the same role.
 */
// prettier-ignore
export const ROUTES = {
  me:            { method: 'GET',  path: 'me',                  role: 'Viewer', input: request.nothingSchema },
  clusters:      { method: 'GET',  path: 'clusters',            role: 'Viewer', input: request.nothingSchema },
  cluster:       { method: 'GET',  path: 'status',              role: 'Viewer', input: request.ofClusterSchema },
  history:       { method: 'GET',  path: 'history',             role: 'Viewer', input: request.historySchema },
  findings:      { method: 'GET',  path: 'findings',            role: 'Viewer', input: request.nothingSchema },
  running:       { method: 'GET',  path: 'running',             role: 'Viewer', input: request.nothingSchema },
  runs:          { method: 'GET',  path: 'runs',                role: 'Viewer', input: request.pageSchema },
  run:           { method: 'GET',  path: 'runs/:id',            role: 'Viewer', input: request.nothingSchema },
  planRun:       { method: 'POST', path: 'plans',               role: 'Editor', input: request.planSchema },
  startRun:      { method: 'POST', path: 'runs',                role: 'Editor', input: request.startSchema },
  stopRun:       { method: 'POST', path: 'runs/:id/stop',       role: 'Editor', input: request.nothingSchema },
  resumeRun:     { method: 'POST', path: 'runs/:id/resume',     role: 'Editor', input: request.resumeSchema },
  limits:        { method: 'GET',  path: 'limits',              role: 'Viewer', input: request.pageSchema },
  exportLimit:   { method: 'GET',  path: 'limits/:id/file',     role: 'Viewer', input: request.nothingSchema },
  capacityFile:  { method: 'GET',  path: 'capacity-file',       role: 'Viewer', input: request.ofClusterSchema },
  importLimit:   { method: 'POST', path: 'limits',              role: 'Admin',  input: request.importSchema },
  activateLimit: { method: 'POST', path: 'limits/:id/activate', role: 'Admin',  input: request.nothingSchema },
  dismissLimit:  { method: 'POST', path: 'limits/:id/dismiss',  role: 'Admin',  input: request.nothingSchema },
  acceptLimit:   { method: 'POST', path: 'limits/:id/accept',   role: 'Admin',  input: request.nothingSchema },
  events:        { method: 'GET',  path: 'events',              role: 'Viewer', input: request.pageSchema },
  alerts:        { method: 'GET',  path: 'alerts',              role: 'Viewer', input: request.nothingSchema },
  ruleFile:      { method: 'GET',  path: 'alerts/file',         role: 'Viewer', input: request.ruleFileSchema },
  ruleGroup:     { method: 'GET',  path: 'alerts/grafana',      role: 'Viewer', input: request.ruleGroupSchema },
  canLose:       { method: 'GET',  path: 'can-lose',            role: 'Viewer', input: question.canLoseSchema },
  safeHours:     { method: 'GET',  path: 'safe-hours',          role: 'Viewer', input: question.safeHoursSchema },
  rolling:       { method: 'GET',  path: 'rolling-restart',     role: 'Viewer', input: question.rollingSchema },
  sizing:        { method: 'GET',  path: 'sizing',              role: 'Viewer', input: question.sizingSchema },
  fit:           { method: 'GET',  path: 'fit',                 role: 'Viewer', input: question.fitSchema },
  advice:        { method: 'GET',  path: 'advice',              role: 'Viewer', input: question.adviceSchema },
  forecast:      { method: 'GET',  path: 'forecast',            role: 'Viewer', input: request.ofClusterSchema },
  estimate:      { method: 'GET',  path: 'estimate',            role: 'Viewer', input: question.estimateSchema },
  explain:       { method: 'GET',  path: 'explain',             role: 'Viewer', input: question.explainSchema },
  drift:         { method: 'GET',  path: 'drift',               role: 'Viewer', input: request.ofClusterSchema },
  comparison:    { method: 'GET',  path: 'comparison',          role: 'Viewer', input: question.comparisonSchema },
  runFile:       { method: 'GET',  path: 'runs/:id/file',       role: 'Viewer', input: question.runFileSchema },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

type Fields<Name extends RouteName> = z.input<(typeof ROUTES)[Name]['input']>;

/** A route's fields, and `id` where its path has one. */
export type Input<Name extends RouteName> = (Fields<Name> extends Record<string, never> ? object : Fields<Name>) &
  ((typeof ROUTES)[Name]['path'] extends `${string}:id${string}` ? { id: string | number } : unknown);

export interface HttpCall {
  method: Route['method'];
  /** With its query, and without a leading slash. */
  path: string;
  /** To be sent as JSON. */
  body?: object;
}

/** `toHttp('stopRun', { id })`, `toHttp('cluster', { cluster })`. The answer is a `Replies[Name]`. */
export function toHttp<Name extends RouteName>(name: Name, input: Input<Name>): HttpCall {
  const { method, path: pattern }: Route = ROUTES[name];
  const { id, ...fields } = input as Record<string, unknown>;
  const path = pattern.replace(':id', () => encodeURIComponent(String(id)));
  if (method === 'POST') {
    return { method, path, body: fields };
  }
  const query = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`);
  return { method, path: query.length > 0 ? `${path}?${query.join('&')}` : path };
}
