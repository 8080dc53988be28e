/** The first promise: a program that was written against a release keeps working in every later one. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { z } from 'zod';
import commands from '../../schemas/commands.schema.json';
import openApi from '../../schemas/openapi.json';
import { ALERTS } from '../../src/core/alerts/catalog';
import { CODES } from '../../src/core/base/codes/catalog';
import { limitSchema } from '../../src/core/capacity/limit';
import { trialsAsCsv } from '../../src/core/testing/report/csv';
import { SERIES } from '../../src/core/cluster/series';
import panel from '../../src/panel/plugin.json';
import plugin from '../../src/plugin.json';
import { createProgram } from '../../src/runner/cli/program';
import { configSchema } from '../../src/runner/config/schema';
import { BY_PATH, inputLines, jsonLines } from '../support/shapes';
import { expectSurface, without } from '../support/surface';

function commandLines(command: Command, name: string): string[] {
  const flags = command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long);
  const needsNoMoreThan = (args) =>
    `${name} needs ${[...args.map((argument) => `<${argument.name()}>`), ...flags].join(' ') || 'nothing'}`;
  return [
    // An argument that becomes optional breaks nothing.
    ...[command.registeredArguments.filter(({ required }) => required), command.registeredArguments].map(
      needsNoMoreThan,
    ),
    ...command.registeredArguments.map((argument, index) => `${name} argument ${index + 1}: ${argument.name()}`),
    ...command.options.flatMap(({ long, required, argChoices = [], defaultValue }) => [
      `${name} ${long}${required ? ' VALUE' : ''}`,
      ...argChoices.map((choice) => `${name} ${long} ${choice}`),
      ...(defaultValue === undefined ? [] : [`${name} ${long} is ${JSON.stringify(defaultValue)} by default`]),
    ]),
    ...command.commands.flatMap((child) => commandLines(child, `${name} ${child.name()}`)),
  ];
}

function operationLines(name: string, { operationId, security, parameters = [], requestBody }): string[] {
  const query = parameters.filter((parameter) => parameter.in === 'query');
  const input = requestBody?.content['application/json'].schema ?? {
    properties: Object.fromEntries(query.map((parameter) => [parameter.name, parameter.schema])),
    required: query.filter(({ required }) => required).map((parameter) => parameter.name),
  };
  return [
    `${name} is ${operationId}, for ${security[0]?.token[0] ?? 'anyone'}`,
    ...inputLines(input, `${name} input`, openApi),
  ];
}

const keyLines = (schema, name) => inputLines(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), name);

test('commands and flags', () => expectSurface('commands', commandLines(createProgram(), 'kafka-headroom')));

test('routes', () => {
  const lines = Object.entries(openApi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, each]) => operationLines(`${method.toUpperCase()} ${path}`, each)),
  );
  expectSurface('routes', lines);
});

test('the JSON of commands and routes', () => expectSurface('json', jsonLines(commands, openApi), BY_PATH));

describe('the promises about JSON', () => {
  const promised = jsonLines(commands, openApi);

  /** Those that break if the schema of the commands is changed so. */
  function brokenBy(change) {
    const changed = structuredClone(commands);
    change(changed.$defs);
    return without(promised, jsonLines(changed, openApi));
  }

  test('are the same after they are stored and read', () => {
    const read = BY_PATH.unpack(BY_PATH.pack(promised));
    expect([without(promised, read), without(read, promised)]).toEqual([[], []]);
  });

  test('do not change when every type is renamed', () => {
    const renamed = (document, types) => {
      const text = JSON.stringify(document).replace(/"(#\/(?:\$defs|components\/schemas)\/)/g, '"$1New');
      const copy = JSON.parse(text);
      for (const [name, schema] of Object.entries(types(copy))) {
        delete types(copy)[name];
        types(copy)[`New${name}`] = schema;
      }
      return copy;
    };
    const newCommands = renamed(commands, ({ $defs }) => $defs);
    const newOpenApi = renamed(openApi, ({ components }) => components.schemas);
    expect(newCommands.properties.load.$ref).toBe('#/$defs/NewLoadDocument');
    expect(jsonLines(newCommands, newOpenApi)).toEqual(promised);
  });

  test('hold when a field or a value is added', () => {
    const broken = brokenBy(({ Run, RunStatus }) => {
      Run.properties.note = { type: 'string' };
      Run.required.push('note');
      RunStatus.enum.push('paused');
    });
    expect(broken).toEqual([]);
  });

  const optional = (schema, key) => (schema.required = schema.required.filter((each) => each !== key));

  test.each([
    ['is removed', ({ Run }) => delete Run.properties.reason, 'runs list.runs[].reason: null or string'],
    ['may be null', ({ Run }) => (Run.properties.id.type = ['string', 'null']), 'runs list.runs[].id: string'],
    ['becomes optional', ({ Run }) => optional(Run, 'id'), 'runs list.runs[].id: always there'],
    ['loses a value', ({ RunStatus }) => RunStatus.enum.shift(), 'runs stop.status: may be "running"'],
    [
      'becomes optional in one form of a union',
      ({ LoadRequest }) => optional(LoadRequest, 'workers'),
      'runs show.request.workers: always there',
    ],
  ])('break when a field %s', (_, change, promise) => expect(brokenBy(change)).toContain(promise));

  test('leave the codes of problems open, and every object', () => {
    expect(promised.filter((line) => line.includes('.code: may be'))).toEqual([]);
    expect(JSON.stringify([commands, openApi.components.schemas])).not.toContain('"additionalProperties":false');
  });
});

test('the keys of the config and of limit files', () =>
  expectSurface('keys', [...keyLines(configSchema('.'), 'config'), ...keyLines(limitSchema, 'limit')]));

test('series, alerts and CSV columns', () => {
  const columns = trialsAsCsv({ trials: [] }).trim().split(',');
  expectSurface('series', [
    ...Object.values(SERIES).flatMap(({ name, type, labels }) => [
      `${name} is a ${type}`,
      ...labels.map((label) => `${name} has ${label}`),
    ]),
    ...ALERTS.map(({ name, severity }) => `alert ${name} is ${severity}`),
    ...columns.map((column, index) => `CSV column ${index + 1} is ${column}`),
  ]);
});

test('the codes of failures and problems', () => expectSurface('codes', Object.keys(CODES)));

test('every code of the catalog is used', () => {
  const folder = join(__dirname, '../../src');
  const source = readdirSync(folder, { recursive: true })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name) && !name.startsWith(join('core', 'base', 'codes')))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n');
  // A family of codes may be made from a template, as `limit-misfit-${reason}`.
  const families = [...source.matchAll(/`([a-z-]+-)\$\{\w+\}`/g)].map(([, prefix]) => prefix);
  const isUsed = (code) =>
    source.includes(`'${code}'`) ||
    families.some((prefix) => code.startsWith(prefix) && source.includes(`'${code.slice(prefix.length)}'`));
  expect(Object.keys(CODES).filter((code) => !isUsed(code))).toEqual([]);
});

test("the plugin's ids, pages and proxy routes", () =>
  expectSurface('plugin', [
    `app ${plugin.id}`,
    `panel ${panel.id}`,
    // Grafana serves an app's own address without an entry, and would leave such an entry out of its menu.
    `page /a/${plugin.id}`,
    ...plugin.includes.map(({ type, uid, path }) => `${type} ${uid ?? path}`),
    ...plugin.routes.map(({ method, path, reqRole }) => `${method} ${path} for ${reqRole}`),
  ]));
