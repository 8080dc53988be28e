/** Pieces of history that have been read and checked. Any file may be deleted: it is then read from Prometheus again. */
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzip, gzip } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { DAY_MS } from '../../core/base/units';
import type { Columns, KeptMeasure } from '../../core/capacity/history/cluster-history';
import type { Piece, PieceBroker } from '../../core/cluster/history/piece';
import type { Grid } from '../../core/metrics/past/step-readings';
import { makePrivateFolder } from '../../system/new-file';

/** Raise it when a piece's form changes, or a check that goes into one. */
const FORMAT = 1;
/** A little longer than peaks are read. */
const KEPT_MS = 100 * DAY_MS;
/** A folder is written to daily, until its cluster leaves the config or is configured anew. */
const UNUSED_MS = 14 * DAY_MS;

/** All columns lie in one block, since thousands of small ones are slow to read. */
interface Packed extends Pick<Piece, 'loadTests'> {
  brokers: Array<Omit<PieceBroker, 'columns'> & { measures: KeptMeasure[] }>;
  values: Float32Array;
}

function pack({ brokers, steps, loadTests }: Piece): Packed {
  const all = brokers.flatMap(({ columns }) => Object.values(columns));
  const values = new Float32Array(all.length * steps);
  all.forEach((column, index) => values.set(column, index * steps));
  return {
    brokers: brokers.map(({ columns, ...rest }) => ({ ...rest, measures: Object.keys(columns) as KeptMeasure[] })),
    values,
    loadTests,
  };
}

function unpack({ brokers, values, loadTests }: Packed, grid: Grid): Piece {
  let offset = 0;
  const columnsOf = (measures: readonly KeptMeasure[]) => {
    const columns: Columns = {};
    measures.forEach((measure) => (columns[measure] = values.subarray(offset, (offset += grid.steps))));
    return columns;
  };
  return {
    ...grid,
    loadTests,
    brokers: brokers.map(({ measures, ...rest }) => ({ ...rest, columns: columnsOf(measures) })),
  };
}

const fileOf = ({ fromMs, stepMs, steps }: Grid) => `${stepMs}-${fromMs}-${steps}.gz`;

function gridOf(file: string): Grid | undefined {
  const [stepMs, fromMs, steps] = /^(\d+)-(\d+)-(\d+)\.gz$/.exec(file)?.slice(1).map(Number) ?? [];
  return steps ? { stepMs: stepMs!, fromMs: fromMs!, steps } : undefined;
}

const endOf = ({ fromMs, stepMs, steps }: Grid) => fromMs + stepMs * steps;
const covers = (a: Grid, b: Grid) => a.stepMs === b.stepMs && a.fromMs <= b.fromMs && endOf(a) >= endOf(b);

/** A folder that `sudo` made would lock the service out of its own data. */
export function isRootInAnothers(path: string): boolean {
  const owner = statSync(path, { throwIfNoEntry: false })?.uid;
  return process.getuid?.() === 0 && (owner === undefined ? isRootInAnothers(dirname(path)) : owner !== 0);
}

/** Nothing here fails: a folder that cannot be written, or a damaged file, only costs time. */
export class HistoryCache {
  private readonly root: string;
  private readonly folder: string;

  /** `identity` is all that a piece depends on besides its time. */
  constructor(dataDir: string, identity: unknown) {
    this.root = join(dataDir, 'history-cache');
    const digest = createHash('sha256').update(JSON.stringify([FORMAT, identity]));
    this.folder = join(this.root, digest.digest('hex').slice(0, 16));
  }

  async list(): Promise<Grid[]> {
    return (await readdir(this.folder).catch(() => [])).flatMap((file) => gridOf(file) ?? []);
  }

  async get(grid: Grid): Promise<Piece | undefined> {
    try {
      // The checksum of gzip finds a damaged file.
      const bytes = await promisify(gunzip)(await readFile(join(this.folder, fileOf(grid))), { chunkSize: 256 * 1024 });
      return unpack(deserialize(bytes), grid);
    } catch {
      return undefined;
    }
  }

  async put(piece: Piece): Promise<void> {
    try {
      if (isRootInAnothers(this.folder)) {
        return;
      }
      makePrivateFolder(this.folder);
      const bytes = await promisify(gzip)(serialize(pack(piece)), { level: 1 });
      await writeFileAtomic(join(this.folder, fileOf(piece)), bytes, { fsync: false });
    } catch {
      // It is read again next time.
    }
  }

  /** Removes what is old, and the parts of a day that a larger piece has replaced. */
  async prune(nowMs: number): Promise<void> {
    const remove = (path: string) => rm(path, { recursive: true, force: true }).catch(() => undefined);
    const grids = await this.list();
    for (const grid of grids) {
      if (endOf(grid) < nowMs - KEPT_MS || grids.some((other) => other !== grid && covers(other, grid))) {
        await remove(join(this.folder, fileOf(grid)));
      }
    }
    for (const name of await readdir(this.root).catch(() => [])) {
      const folder = join(this.root, name);
      const changedMs = (await stat(folder).catch(() => undefined))?.mtimeMs ?? nowMs;
      if (/^[\da-f]{16}$/.test(name) && folder !== this.folder && changedMs < nowMs - UNUSED_MS) {
        await remove(folder);
      }
    }
  }
}
