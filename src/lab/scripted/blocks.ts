/** Turns scripted brokers' past into blocks that a real Prometheus starts from. */
import { appendFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { HOUR_MS } from '../../core/base/units';
import type { BrokerScript } from './broker-script';

/** Its blocks are aligned to this. promtool reads a file once for each block in it. */
const BLOCK_HOURS = 162;
const BLOCK_MS = BLOCK_HOURS * HOUR_MS;

interface Backfill {
  scripts: readonly BrokerScript[];
  fromMs: number;
  /** It is asked anew for each block, so that the last can end at the present. */
  toMs(): number;
  /** Must exist. */
  folder: string;
  promtool(args: string[]): Promise<unknown>;
}

/** Resolves to Prometheus's data folder. */
export async function backfill({ scripts, fromMs, toMs, folder, promtool }: Backfill): Promise<string> {
  const blocks = path.join(folder, 'blocks');
  const createBlock = async (file: string) => {
    await promtool(['tsdb', 'create-blocks-from', 'openmetrics', `--max-block-duration=${BLOCK_HOURS}h`, file, blocks]);
    await rm(file);
  };
  let created = Promise.resolve();
  for (let startMs = Math.floor(fromMs / BLOCK_MS) * BLOCK_MS; startMs < toMs(); startMs += BLOCK_MS) {
    const file = path.join(folder, `samples-${startMs}.txt`);
    const write = async () => {
      for (const script of scripts) {
        await appendFile(file, script.scrapesUntil(Math.min(startMs + BLOCK_MS, toMs())));
      }
      await appendFile(file, '# EOF\n');
    };
    // One file is written while promtool reads the one before.
    await Promise.all([write(), created]);
    created = createBlock(file);
  }
  await created;
  return blocks;
}
