/** One file for each frame of a cluster. Any may be deleted: less is then known of what changed. */
import { createHash } from 'node:crypto';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzip, gzip } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { HOUR_MS } from '../../core/base/units';
import { type Frame, type FrameHead, KEPT_MS, spareFrames } from '../../core/cluster/causes/frames';
import { makePrivateFolder } from '../../system/new-file';
import { isRootInAnothers } from './history-cache';

/** Raise it when a frame's form changes. */
const FORMAT = 1;
/** So many frames that could not be written are kept in memory. */
const MOST_UNWRITTEN = 240;

/** The details are packed apart, since a timeline needs only the heads of a thousand frames. */
interface Packed {
  head: FrameHead;
  details: Buffer;
}

/** Nothing here fails: a folder that cannot be written keeps the last frames in memory, and a damaged file is left out. */
export class TrafficJournal {
  private readonly root: string;
  private readonly folder: string;
  private readonly unwritten = new Map<number, Buffer>();
  private readonly knownHeads = new Map<number, FrameHead>();
  /** Only the process that writes may trust its own list. */
  private written: number[] | undefined;
  private sweptAtMs = -Infinity;

  /** Without a data folder, nothing is read or written. */
  constructor(
    private readonly dataDir: string | null,
    cluster: string,
  ) {
    this.root = join(dataDir ?? '', 'traffic-journal');
    this.folder = join(this.root, createHash('sha256').update(`${FORMAT} ${cluster}`).digest('hex').slice(0, 16));
  }

  /** Of all frames, oldest first. */
  async timesMs(): Promise<number[]> {
    return [...new Set([...(this.written ?? (await this.list())), ...this.unwritten.keys()])].sort((a, b) => a - b);
  }

  async heads(timesMs: readonly number[]): Promise<FrameHead[]> {
    const heads: FrameHead[] = [];
    for (const atMs of timesMs) {
      const head = this.knownHeads.get(atMs) ?? (await this.unpack(atMs))?.head;
      if (head) {
        this.knownHeads.set(atMs, head);
        heads.push(head);
      }
    }
    return heads;
  }

  /** Frees the memory of the heads. The next timeline reads them again. */
  forgetHeads(): void {
    this.knownHeads.clear();
  }

  async frame(atMs: number): Promise<Frame | undefined> {
    const packed = await this.unpack(atMs);
    return (
      packed &&
      promisify(gunzip)(packed.details).then(
        (bytes) => ({ ...deserialize(bytes), ...packed.head }),
        () => undefined,
      )
    );
  }

  /** With `isPassing` it stays in memory, as for a command that only looks. */
  async add({ atMs: exactMs, brokers, ...details }: Frame, isPassing = false): Promise<void> {
    const atMs = Math.round(exactMs);
    const packed: Packed = {
      head: { atMs, brokers },
      details: await promisify(gzip)(serialize(details), { level: 1 }),
    };
    const bytes = await promisify(gzip)(serialize(packed), { level: 1 });
    if (!isPassing && (await this.write(atMs, bytes))) {
      return this.prune(atMs);
    }
    this.unwritten.set(atMs, bytes);
    for (const oldMs of [...this.unwritten.keys()].slice(0, -MOST_UNWRITTEN)) {
      this.unwritten.delete(oldMs);
      this.knownHeads.delete(oldMs);
    }
  }

  private fileOf(atMs: number): string {
    return join(this.folder, `${atMs}.gz`);
  }

  private async list(): Promise<number[]> {
    const files = this.dataDir === null ? [] : await readdir(this.folder).catch(() => []);
    return files.filter((file) => /^\d+\.gz$/.test(file)).map((file) => parseInt(file, 10));
  }

  private async unpack(atMs: number): Promise<Packed | undefined> {
    try {
      // The checksum of gzip finds a damaged file.
      return deserialize(await promisify(gunzip)(this.unwritten.get(atMs) ?? (await readFile(this.fileOf(atMs)))));
    } catch {
      return undefined;
    }
  }

  private async write(atMs: number, bytes: Buffer): Promise<boolean> {
    try {
      // A data folder that is gone must not come back as if it were whole.
      if (this.dataDir === null || !(await stat(this.dataDir)).isDirectory() || isRootInAnothers(this.folder)) {
        return false;
      }
      makePrivateFolder(this.folder);
      await writeFileAtomic(this.fileOf(atMs), bytes, { fsync: false });
      this.written = [...new Set([...(this.written ?? (await this.list())), atMs])].sort((a, b) => a - b);
      return true;
    } catch {
      return false;
    }
  }

  /** Thins out what is old, and now and then removes the folders of clusters that have left the config. */
  private async prune(nowMs: number): Promise<void> {
    const remove = (path: string) => rm(path, { recursive: true, force: true }).catch(() => undefined);
    const spare = new Set(spareFrames(this.written!, nowMs));
    this.written = this.written!.filter((atMs) => !spare.has(atMs));
    for (const atMs of spare) {
      this.knownHeads.delete(atMs);
      await remove(this.fileOf(atMs));
    }
    if (nowMs - this.sweptAtMs > 24 * HOUR_MS) {
      this.sweptAtMs = nowMs;
      for (const name of await readdir(this.root).catch(() => [])) {
        const changedMs = (await stat(join(this.root, name)).catch(() => undefined))?.mtimeMs ?? Date.now();
        if (/^[\da-f]{16}$/.test(name) && changedMs < Date.now() - KEPT_MS) {
          await remove(join(this.root, name));
        }
      }
    }
  }
}
