import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import fastifyStatic from '@fastify/static';
import Fastify, { type FastifyRequest } from 'fastify';
import { Failure, messageOf } from '../core/base/failure';
import plugin from '../plugin.json';
import { addGrafanaApi, type GrafanaRecords } from './grafana-api';
import { addPluginApi } from './plugin-api';
import type { Settings } from './routes';
import { addSession, type User } from './user';

export interface PreviewOptions {
  /** Such as http://127.0.0.1:9464. Without it, the plugin is as on a first visit. */
  runnerUrl?: string;
  runnerToken?: string;
  /** Every user of the machine gets it, since there is no login. Viewer by default. */
  role?: User['orgRole'];
  /** 0 takes a free one. */
  port?: number;
  /** What `npm run build` wrote. */
  distDir?: string;
}

export interface Preview {
  /** Of the app's page. */
  url: string;
  /** Changes the user. The server knows at once, and a page once it is loaded again. */
  signIn(role: User['orgRole'], login?: string): void;
  /** The API answers 401 until the page renews the session, as Grafana's does every ten minutes. */
  expireSession(): void;
  /** The plugin's settings as last saved. */
  settings(): Settings;
  grafana: GrafanaRecords;
  close(): Promise<void>;
}

/** The preview holds the runner's token and has no login, so the pages of other sites must not be able to use it. */
function isForeign({ headers: { host = '', origin } }: FastifyRequest): boolean {
  return !/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || (origin !== undefined && origin !== `http://${host}`);
}

/** Grafana writes the user and the data sources into its page too, so that the first render knows them. */
async function pageFor(user: User, { dataSources }: GrafanaRecords, publicDir: string): Promise<string> {
  const globals = JSON.stringify({ previewUser: user, previewDataSources: dataSources });
  const script = `<script>Object.assign(window, ${globals.replaceAll('<', '\\u003c')});</script>`;
  const page = await readFile(path.join(publicDir, 'index.html'), 'utf8');
  return page.replace('<script', () => `${script}<script`);
}

/** Serves the built plugin on loopback, with the few parts of Grafana's server that it needs. */
export async function startPreview(options: PreviewOptions): Promise<Preview> {
  // This file lies two folders deep, in src and in dist alike.
  const { runnerUrl, runnerToken, role = 'Viewer', port = 0, distDir = path.join(__dirname, '../../dist') } = options;
  const pluginDir = path.resolve(distDir, plugin.id);
  const publicDir = path.resolve(distDir, 'preview/public');
  const missing = [path.join(pluginDir, 'module.js'), path.join(publicDir, 'host.js')].find(
    (file) => !existsSync(file),
  );
  if (missing) {
    throw new Failure('not-built', `${missing} is missing. Run "npm run build" first.`);
  }
  const settings: Settings = {
    enabled: true,
    jsonData: runnerUrl === undefined ? {} : { runnerUrl: runnerUrl.replace(/\/+$/, '') },
    secureJsonData: runnerToken ? { runnerToken } : {},
  };
  const user: User = { login: role.toLowerCase(), orgRole: role };

  const appPath = `/a/${plugin.id}`;
  const server = Fastify({ forceCloseConnections: true });
  server.addHook('onRequest', async (request, reply) =>
    isForeign(request) ? reply.code(403).send({ message: 'The preview answers only its own pages.' }) : undefined,
  );

  await server.register(fastifyStatic, { root: publicDir, prefix: '/public/' });
  await server.register(fastifyStatic, {
    root: pluginDir,
    prefix: `/public/plugins/${plugin.id}/`,
    decorateReply: false,
  });
  const grafana = addGrafanaApi(server, user);
  const session = addSession(server);
  server.get('/', (_request, reply) => reply.redirect(appPath));
  for (const page of [appPath, `${appPath}/*`, `/plugins/${plugin.id}`, '/panel']) {
    server.get(page, async (_request, reply) => reply.type('text/html').send(await pageFor(user, grafana, publicDir)));
  }

  await addPluginApi(server, pluginDir, settings, user);

  const origin = await server.listen({ host: '127.0.0.1', port }).catch((error: unknown) => {
    throw new Failure('cannot-listen', `Cannot serve the page on port ${port}: ${messageOf(error)}.`);
  });
  return {
    url: origin + appPath,
    signIn: (orgRole, login = orgRole.toLowerCase()) => void Object.assign(user, { login, orgRole }),
    expireSession: session.expire,
    settings: () => ({ ...settings }),
    grafana,
    close: () => server.close(),
  };
}
