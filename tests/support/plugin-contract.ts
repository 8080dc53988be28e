// The rules that Grafana and its plugin validator hold a plugin to, read from their source. No Grafana checks them here.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { z } from 'zod';

/** Shared by Grafana 12.4 and 13 alike. react-router-dom is too, but as version 5, so it must never be asked for. */
const SHARED = new RegExp(
  '^(@grafana/(data|runtime|ui)(/unstable)?|@emotion/(css|react)|react(/jsx-runtime|-dom|-router|-redux|-inlinesvg)?' +
    '|redux|rxjs(/operators)?|lodash|moment|d3|i18next|jquery|prismjs)$',
);
/** A second copy of these has no theme, hooks or router. */
const NEVER_BUNDLED =
  /node_modules\/(react|react-dom|react-router|rxjs|@grafana|@emotion)\/|src\/(runner|lab|preview)\//;

const role = z.enum(['Viewer', 'Editor', 'Admin']);
const text = z.string().min(1);

const includeSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('page'),
    name: text,
    path: text,
    role,
    icon: text.optional(),
    addToNav: z.boolean().optional(),
    defaultNav: z.boolean().optional(),
  }),
  z.strictObject({ type: z.literal('dashboard'), name: text, path: text, uid: z.string().regex(/^[\w-]{1,40}$/) }),
  z.strictObject({ type: z.literal('panel'), name: text, path: z.string().endsWith('/plugin.json') }),
]);

const routeSchema = z.strictObject({
  path: z.string().regex(/^[\w-]+(\/:?[\w-]+)*(\/\*)?$/, 'only a final * is forwarded'),
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  // Grafana checks nothing if this is missing or misspelled.
  reqRole: role,
  url: z.string().regex(/^[^?@]+$/, 'a query or a user is discarded'),
  headers: z.array(z.strictObject({ name: text, content: text })).optional(),
});

const manifestSchema = z.strictObject({
  type: z.enum(['app', 'panel']),
  name: text,
  id: z.string().regex(/^[0-9a-z]+-([0-9a-z]+-)?(app|panel)$/),
  info: z.strictObject({
    description: text,
    author: z.strictObject({ name: text }),
    keywords: z.array(text).min(1),
    logos: z.strictObject({ small: text, large: text }),
    version: z.string().regex(/^\d+\.\d+\.\d+/),
    updated: z.iso.date(),
  }),
  dependencies: z.strictObject({ grafanaDependency: z.literal('>=12.4.0-0'), plugins: z.array(z.unknown()) }),
  includes: z.array(includeSchema).default([]),
  routes: z.array(routeSchema).default([]),
});

type Manifest = z.infer<typeof manifestSchema>;
type Check = [holds: boolean, breach: string];

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

function checkInclude(include: Manifest['includes'][number], { id }: Manifest, folder: string): Check[] {
  if (include.type === 'page') {
    return [[new RegExp(`^/(a|plugins)/${id}(/|$)`).test(include.path), `${include.path} is outside the app`]];
  }
  const file = path.join(folder, include.path);
  if (!existsSync(file)) {
    return [[false, `${include.path} is not there`]];
  }
  const content = readJson(file);
  return include.type === 'panel'
    ? [[content.name === include.name, `${include.path} has another name`]]
    : [
        [content.uid === include.uid && content.title === include.name, `${include.path} has another uid or title`],
        [content.id === null && content.revision >= 1, `${include.path} needs a revision and a null id`],
        [!('__inputs' in content), `${include.path} has inputs, which abort its import`],
      ];
}

/** The first route that matches decides, with no fall-through. */
function checkRoutes(routes: Manifest['routes']): Check[] {
  return routes.map((route, index) => {
    const hides = ({ method, path: earlier }: typeof route) =>
      method === route.method &&
      new RegExp(`^${earlier.replace(/:[\w-]+/g, '[^/*]+').replace(/\/\*$/, '/.+')}$`).test(route.path);
    return [!routes.slice(0, index).some(hides), `${route.method} ${route.path} is hidden by an earlier route`];
  });
}

function checkManifest(manifest: Manifest, folder: string): Check[] {
  const { id, type, info, includes, routes } = manifest;
  const nested = filesIn(folder).filter((file) => file.endsWith('/plugin.json'));
  const menu = includes.filter((include) => include.type === 'page' && include.addToNav);
  return [
    [id.endsWith(`-${type}`), `the id does not end in -${type}`],
    [type !== 'app' || menu.length > 0, 'no page is in the menu'],
    ...menu.map((page): Check => {
      const isHome = page.path === `/a/${id}` || ('defaultNav' in page && page.defaultNav);
      return [!isHome, `${page.name} has the app's own address, so Grafana drops it from the menu`];
    }),
    ...Object.values(info.logos).map((logo): Check => [existsSync(path.join(folder, logo)), `${logo} is not there`]),
    ...nested.map((file): Check => [includes.some((include) => include.path === file), `${file} is not declared`]),
    ...includes.flatMap((include) => checkInclude(include, manifest, folder)),
    ...checkRoutes(routes),
  ];
}

function checkBundle(folder: string): Check[] {
  const calls: unknown[][] = [];
  const code = readFileSync(path.join(folder, 'module.js'), 'utf8');
  runInNewContext(code, { define: (...args: unknown[]) => calls.push(args) });
  const [[modules] = []] = calls;
  const sources: string[] = readJson(path.join(folder, 'module.js.map')).sources;
  const chunks = readdirSync(folder).filter((file) => file.endsWith('.js') && file !== 'module.js');
  return [
    [calls.length === 1 && Array.isArray(modules), 'module.js is not one unnamed AMD module'],
    ...(Array.isArray(modules) ? modules : []).map((name): Check => [
      SHARED.test(name),
      `Grafana does not share ${name}`,
    ]),
    ...sources.map((source): Check => [!NEVER_BUNDLED.test(source), `${source} is bundled`]),
    ...chunks.map((file): Check => [false, `${file} is a lazy chunk, which goes missing in an upgrade`]),
  ];
}

/** Everything that the built plugin in this folder does wrong. A nested plugin is checked by itself. */
export function findBreaches(folder: string): string[] {
  const { data, error } = manifestSchema.safeParse(readJson(path.join(folder, 'plugin.json')));
  const checks = data
    ? checkManifest(data, folder)
    : error.issues.map((issue): Check => [false, `${issue.path.join('.')}: ${issue.message}`]);
  return [...checks, ...checkBundle(folder)].filter(([holds]) => !holds).map(([, breach]) => breach);
}
