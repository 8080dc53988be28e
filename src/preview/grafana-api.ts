import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { onlyFor, type User } from './user';

const uid = z.string().regex(/^[\w-]{1,40}$/);
const folderSchema = z.object({ uid, title: z.string().min(1) });

/** What Grafana refuses a group without. Its interval is in seconds here, unlike in a provisioning file. */
const ruleGroupSchema = z.looseObject({
  interval: z.int().positive().multipleOf(10),
  rules: z.array(
    z.looseObject({
      uid,
      title: z.string().min(1).max(190),
      condition: z.string(),
      for: z.string(),
      noDataState: z.enum(['NoData', 'Alerting', 'OK', 'KeepLast']),
      execErrState: z.enum(['Alerting', 'Error', 'OK', 'KeepLast']),
      data: z.array(z.looseObject({ refId: z.string(), datasourceUid: z.string(), model: z.looseObject({}) })).min(1),
    }),
  ),
});

/** What the plugin has sent to Grafana, for tests to look at, and the data sources, for them to set. */
export interface GrafanaRecords {
  dataSources: Array<{ uid: string; name: string; type: string; isDefault: boolean }>;
  folders: Array<z.infer<typeof folderSchema>>;
  ruleGroups: Array<z.infer<typeof ruleGroupSchema> & { folderUid: string; title: string; isEditable: boolean }>;
}

const BAD_DATA = { message: 'bad request data' };

function addFolders(server: FastifyInstance, user: User, { folders }: GrafanaRecords): void {
  server.get('/api/folders', () => folders);
  server.get<{ Params: { uid: string } }>(
    '/api/folders/:uid',
    ({ params }, reply) =>
      folders.find((folder) => folder.uid === params.uid) ?? reply.code(404).send({ message: 'folder not found' }),
  );
  server.post('/api/folders', onlyFor('Editor', user), (request, reply) => {
    const { data } = folderSchema.safeParse(request.body);
    if (!data) {
      return reply.code(400).send(BAD_DATA);
    }
    if (folders.some((folder) => folder.uid === data.uid)) {
      return reply.code(409).send({ message: 'a folder with the same uid already exists' });
    }
    folders.push(data);
    return data;
  });
}

function addRuleGroups(server: FastifyInstance, user: User, { folders, ruleGroups }: GrafanaRecords): void {
  type Place = { Params: { folderUid: string; title: string } };
  const path = '/api/v1/provisioning/folder/:folderUid/rule-groups/:title';
  const indexOf = ({ folderUid, title }: Place['Params']) =>
    ruleGroups.findIndex((group) => group.folderUid === folderUid && group.title === title);

  server.get('/api/prometheus/grafana/api/v1/rules', onlyFor('Viewer', user), () => {
    const groups = ruleGroups.map(({ title, folderUid, rules, isEditable }) => ({
      name: title,
      file: folders.find((folder) => folder.uid === folderUid)?.title,
      rules: rules.map(({ title: name, annotations, data }) => ({
        ...{ name, annotations, health: 'ok', provenance: isEditable ? undefined : 'api' },
        query: data.flatMap(({ model }) => model.expr ?? []).join(' | '),
        queriedDatasourceUIDs: data.map(({ datasourceUid }) => datasourceUid).filter((each) => each !== '__expr__'),
      })),
    }));
    return { status: 'success', data: { groups } };
  });
  server.put<Place>(path, onlyFor('Admin', user), ({ params, body, headers }, reply) => {
    const { data } = ruleGroupSchema.safeParse(body);
    if (!data || !folders.some((folder) => folder.uid === params.folderUid)) {
      return reply.code(400).send(data ? { message: 'folder does not exist' } : BAD_DATA);
    }
    const index = indexOf(params);
    ruleGroups[index < 0 ? ruleGroups.length : index] = {
      ...data,
      ...params,
      isEditable: 'x-disable-provenance' in headers,
    };
    return data;
  });
}

/** Stands in for the routes of Grafana's own API that the plugin calls. Nothing is evaluated or drawn from them. */
export function addGrafanaApi(server: FastifyInstance, user: User): GrafanaRecords {
  const records: GrafanaRecords = {
    dataSources: [{ uid: 'prometheus', name: 'Prometheus', type: 'prometheus', isDefault: true }],
    folders: [],
    ruleGroups: [],
  };
  [addFolders, addRuleGroups].forEach((add) => add(server, user, records));
  return records;
}
