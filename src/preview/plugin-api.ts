import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import plugin from '../plugin.json';
import { proxy } from './proxy';
import { routeSchema, type Settings } from './routes';
import { onlyFor, type User } from './user';

const manifestSchema = z.looseObject({ routes: z.array(routeSchema) });

const savedSettingsSchema = z.object({
  // As in Grafana, leaving this out disables the app.
  enabled: z.boolean().default(false),
  jsonData: z.record(z.string(), z.unknown()).default({}),
  secureJsonData: z.record(z.string(), z.string()).default({}),
});

/** The routes that Grafana gives the plugin built in `pluginDir`: its settings, which saving changes, and its proxy. */
export async function addPluginApi(server: FastifyInstance, pluginDir: string, settings: Settings, user: User) {
  const manifest = manifestSchema.parse(JSON.parse(await readFile(path.join(pluginDir, 'plugin.json'), 'utf8')));

  server.get(`/api/plugins/${plugin.id}/settings`, () => {
    const { secureJsonData, ...open } = settings;
    const secrets = Object.entries(secureJsonData).filter(([, value]) => value !== '');
    return { ...manifest, ...open, secureJsonFields: Object.fromEntries(secrets.map(([key]) => [key, true])) };
  });
  server.post(`/api/plugins/${plugin.id}/settings`, onlyFor('Admin', user), (request, reply) => {
    const { data } = savedSettingsSchema.safeParse(request.body);
    if (!data) {
      return reply.code(400).send({ message: 'bad request data' });
    }
    Object.assign(settings, data, { secureJsonData: { ...settings.secureJsonData, ...data.secureJsonData } });
    return { message: 'Plugin settings updated' };
  });

  await server.register(async (scope) => {
    // Bodies pass through unread.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));
    scope.all(`/api/plugin-proxy/${plugin.id}/*`, (request, reply) =>
      proxy(request, reply, { routes: manifest.routes, settings, user }),
    );
  });
}
