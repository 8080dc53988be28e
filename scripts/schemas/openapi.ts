import { z } from 'zod';
import { version } from '../../package.json';
import { errorReplySchema, healthSchema, readinessSchema } from '../../src/core/api/replies';
import { REPLIES } from '../../src/core/api/route-replies';
import { API_PREFIX, type Route, type RouteName, ROUTES } from '../../src/core/api/routes';
import { DEFAULT_ADDRESS } from '../../src/core/base/default-address';
import { NEVER_LIMITED_ROUTE } from '../../src/runner/server/rate-limit';
import { type Schema, outputSchemas } from './output-schemas';

export const SUMMARIES: Record<RouteName, string> = {
  me: "The caller's name and role, and the runner's version",
  clusters: 'Every cluster, worst first, and the runs in progress',
  cluster: "A cluster's state, brokers, traffic and limit",
  history: "A cluster's traffic and utilization over time",
  findings: "Each cluster's problems and blind spots",
  running: 'The runs in progress',
  runs: 'Runs, newest first, without their trials',
  run: 'A run with its trials',
  planRun: 'The time and disk that a run would take. Nothing is created',
  startRun: 'Start a run, which overloads the cluster',
  stopRun: 'Ask a run to stop',
  resumeRun: 'Go on with a search that ended early',
  limits: 'Stored limits, newest first',
  exportLimit: 'A limit as a limit file',
  capacityFile: "A cluster's capacities as Cruise Control's file",
  importLimit: 'Store a limit file',
  activateLimit: 'Make a limit the one that its cluster is judged by',
  dismissLimit: 'Set a pending limit aside',
  acceptLimit: 'Vouch for a provisional limit',
  events: 'Who did what, newest first',
  alerts: "Each alert rule, with every cluster's figure and threshold",
  ruleFile: 'The alert rules as a file',
  ruleGroup: "The alert rules as a group for Grafana's provisioning API",
  canLose: 'What losing brokers would do',
  safeHours: 'The hours of the coming week in which brokers can go, and the next window',
  rolling: 'The order of a rolling restart, with the brokers that can go together',
  advice: 'The cheapest steps that bring every broker under the headroom line, or empty one, with their files',
  sizing: 'How many brokers some traffic needs',
  fit: 'On which clusters a new topic fits, best first',
  forecast: 'When the daily peaks reach the headroom line',
  estimate: "A range for the limit, from the cluster's own history, with its evidence",
  explain: 'What changed on a cluster, when, and which topic or client did it',
  drift: 'Whether the traffic is like the test',
  comparison: 'Stored limits against the first',
  runFile: "A run's report or trials as a file",
};

const json = (schema: unknown) => ({ content: { 'application/json': { schema } } });

function inputOf({ method, path, input }: Route) {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: 'input' });
  const id = path.includes(':id') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : [];
  if (method === 'POST') {
    const required = !input.safeParse({}).success;
    return { parameters: id, requestBody: { required, ...json(schema) } };
  }
  const query = Object.entries(schema.properties ?? {}).map(([name, field]) => ({
    ...{ name, in: 'query', required: schema.required?.includes(name) ?? false },
    schema: field,
  }));
  return { parameters: [...id, ...query] };
}

/** The routes for probes and scrapes, which take no token and which Grafana does not forward. */
function openPaths(replies: Record<string, Schema>) {
  const get = (operationId: string, summary: string, responses: object) => ({
    get: { operationId, summary, security: [], responses },
  });
  return {
    [`${API_PREFIX}/health`]: get('health', 'Whether the process answers', {
      200: { description: 'It does.', ...json(replies.health) },
    }),
    [`${API_PREFIX}/ready`]: get('ready', 'Whether to send it requests', {
      200: { description: 'It has looked at every cluster, whatever it found.', ...json(replies.ready) },
      503: { description: 'It is starting or stopping.', ...json(replies.ready) },
    }),
    '/metrics': get('metrics', 'The kafka_headroom_* series', {
      200: { description: "Prometheus's text format.", content: { 'text/plain': { schema: { type: 'string' } } } },
    }),
  };
}

export function openApiDocument() {
  const bodies = { ...REPLIES, health: healthSchema, ready: readinessSchema, error: errorReplySchema };
  const { members, named } = outputSchemas(bodies, '#/components/schemas/');
  const paths: Record<string, Record<string, object>> = openPaths(members);
  for (const [name, route] of Object.entries<Route>(ROUTES)) {
    (paths[`${API_PREFIX}/${route.path.replace(':id', '{id}')}`] ??= {})[route.method.toLowerCase()] = {
      operationId: name,
      summary: SUMMARIES[name as RouteName],
      security: [{ token: [route.role] }],
      ...inputOf(route),
      responses: {
        200: { description: 'Done.', ...json(members[name as RouteName]) },
        ...(name !== NEVER_LIMITED_ROUTE && { 429: { $ref: '#/components/responses/TooManyRequests' } }),
        default: { $ref: '#/components/responses/Error' },
      },
    };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Kafka Headroom runner',
      version,
      description:
        'Null is unknown, never zero. Times are ISO 8601 unless their name ends in Ms. Later releases may add fields and values to a reply. An unknown field in a request is refused.',
      license: { name: 'Apache-2.0', identifier: 'Apache-2.0' },
    },
    servers: [{ url: `http://${DEFAULT_ADDRESS}` }],
    paths,
    components: {
      securitySchemes: {
        token: {
          type: 'http',
          scheme: 'bearer',
          description:
            'A token under api.scripts in the config. Each operation names the least role: Viewer, Editor or Admin. A runner on loopback without tokens is read-only, and needs none.',
        },
      },
      responses: {
        Error: { description: 'Refused or failed.', ...json(members.error) },
        TooManyRequests: {
          description: "The caller has made more requests in this second than the config's api.requestsPerSecond.",
          headers: { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } },
          ...json(members.error),
        },
      },
      schemas: named,
    },
  };
}
