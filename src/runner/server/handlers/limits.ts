import { Failure } from '../../../core/base/failure';
import { capacityFileOf } from '../../../core/planning/cruise-control';
import { limitRow } from '../../testing/records/rows';
import { readUploadedLimit } from '../../limits/limit-file';
import type { StoredLimit } from '../../store/limits';
import { mapPage } from '../../store/paging';
import { whenUnlocked } from '../../store/transactions';
import { type Call, type Handlers, watcherOf } from './contract';

const forFileName = (cluster: string) => cluster.replace(/[^\w-]+/g, '_');

function storedLimit({ store, id }: Call): StoredLimit {
  const stored = /^\d{1,15}$/.test(id) ? store().limits.get(Number(id)) : undefined;
  if (!stored) {
    throw new Failure('unknown-limit', `There is no limit "${id}".`);
  }
  return stored;
}

/** A store that cannot be written does not hold an export up: that is when a limit most needs rescuing. */
async function recordExport({ store, caller }: Call, { id, cluster }: StoredLimit): Promise<void> {
  try {
    await whenUnlocked(() => store().events.add({ by: caller.name, cluster, limitId: id, action: 'export' }));
  } catch (error) {
    if (!(error instanceof Failure)) {
      throw error;
    }
  }
}

type Names =
  | 'limits'
  | 'exportLimit'
  | 'capacityFile'
  | 'importLimit'
  | 'activateLimit'
  | 'dismissLimit'
  | 'acceptLimit'
  | 'events';

export const limitHandlers: Handlers<Names> = {
  limits: (call, paging) => mapPage(call.store().limits.page(paging), (stored) => limitRow(call, stored)),

  async exportLimit(call) {
    const stored = storedLimit(call);
    const { id, cluster, limit } = stored;
    await recordExport(call, stored);
    const fileName = `limit-${id}-${forFileName(cluster)}.json`;
    return { fileName, text: `${JSON.stringify(limit, null, 2)}\n` };
  },

  capacityFile(call, { cluster }) {
    const file = capacityFileOf(watcherOf(call, cluster).latest.judgment);
    return { fileName: `capacity-${forFileName(cluster)}.json`, text: `${JSON.stringify(file, null, 2)}\n` };
  },

  async importLimit(call, { cluster, fileName, text, activate }) {
    const source = watcherOf(call, cluster).cluster.limit;
    if (source) {
      const where =
        'from' in source
          ? `${source.from}. Import it for that cluster`
          : "a file on the runner's host. Replace that file";
      throw new Failure('limit-elsewhere', `The config gives ${cluster} the limit of ${where}.`);
    }
    const limit = readUploadedLimit(fileName, text);
    const { durably, limits } = call.store();
    const by = call.caller.name;
    const add = () => {
      const added = limits.import(cluster, limit, { by, fileName });
      return activate ? limits.activate(added.id, by) : added;
    };
    return limitRow(call, await whenUnlocked(() => durably(add)));
  },

  activateLimit: async (call) =>
    limitRow(call, await whenUnlocked(() => call.store().limits.activate(storedLimit(call).id, call.caller.name))),

  async dismissLimit(call) {
    const stored = storedLimit(call);
    await whenUnlocked(() => call.store().limits.dismiss(stored.id, call.caller.name));
    return limitRow(call, stored);
  },

  acceptLimit: async (call) =>
    limitRow(call, await whenUnlocked(() => call.store().limits.accept(storedLimit(call).id, call.caller.name))),

  events: ({ store }, paging) => store().events.page(paging),
};
