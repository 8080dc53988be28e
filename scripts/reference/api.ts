import { z } from 'zod';
import { type Route, type RouteName, ROUTES } from '../../src/core/api/routes';
import { STATUSES } from '../../src/runner/server/errors';
import { openApiDocument, SUMMARIES } from '../schemas/openapi';
import { defaultOf, keysOf, meaningOf, type Schema } from './json-schema';
import { code, codes, page, table } from './markdown';

const INTRODUCTION = `\`kafka-headroom serve\` answers these routes under \`/api/v1/\`. Through Grafana they are under
\`/api/plugin-proxy/headroom-kafka-app/runner/\`. Send [a token](../security.md#the-api) as \`Authorization: Bearer TOKEN\`.
\`/api/v1/health\`, \`/api/v1/ready\` and [\`/metrics\`](series.md) need none.

A GET takes its fields in the query, and a POST as JSON. An unknown field is refused. In a reply, null means unknown, and rates are
per broker unless their description says otherwise. [openapi.json](../../schemas/openapi.json) describes every field of every reply.

This starts a search. Poll \`GET runs/:id\` until its \`status\` is no longer \`running\`.

\`\`\`sh
curl http://127.0.0.1:9464/api/v1/runs -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' -d '{
  "cluster": "staging", "confirm": "staging", "idempotencyKey": "nightly-2026-01-31",
  "request": { "kind": "search", "sizesBytes": [1000], "profile": "quick" } }'
\`\`\``;

const ERRORS = `An error is \`{ "error": { "code", "message" } }\`, with one of [the codes](../../schemas/codes.json). A request or a plan that is refused for
another reason gets 422. If Kafka, its metrics or the database cannot be reached, it gets 424. The runner never answers 401, because Grafana
would send the request again.`;

const fieldsOf = ({ input }: Route) => keysOf(z.toJSONSchema(input, { io: 'input' }));

function routeRows(): string[][] {
  return Object.entries<Route>(ROUTES).map(([name, route]) => [
    code(`${route.method} ${route.path}`),
    route.role,
    fieldsOf(route)
      .map(({ key, isRequired }) => (isRequired ? `**${code(key)}**` : code(key)))
      .join(', '),
    SUMMARIES[name as RouteName],
  ]);
}

/** A field that several routes describe alike has one row. */
function fieldRows(): string[][] {
  const described = Object.values<Route>(ROUTES)
    .flatMap(fieldsOf)
    .filter(({ schema }) => meaningOf(schema));
  const rows = described.map(({ key, schema }) => [code(key), defaultOf(schema, false), meaningOf(schema)]);
  return [...new Map(rows.map((row) => [row.join(), row])).values()].sort();
}

function statusRows(): string[][] {
  const status = openApiDocument().components.schemas.ClusterDetail as Schema;
  return keysOf(status).flatMap(({ key, schema }) => (schema.description ? [[code(key), meaningOf(schema)]] : []));
}

export const apiPage = () =>
  page('The API', 'src/core/api', [
    INTRODUCTION,
    '## Routes',
    table(['Route', 'Least role', 'Fields (bold ones are required)', 'Gives or does'], routeRows()),
    '## Fields of requests',
    table(['Field', 'Default', 'Meaning'], fieldRows()),
    "## A cluster's status",
    '`GET status` gives these fields, among others whose names say what they are.',
    table(['Field', 'Meaning'], statusRows()),
    '## Errors',
    ERRORS,
    table(
      ['Status', 'Codes'],
      STATUSES.map(([status, names]) => [String(status), codes(names)]),
    ),
  ]);
