import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../../core/base/failure';
import type { AdviceFile } from '../../../core/planning/advice/answer';
import { EARLIER_QUOTA_NAME, LOCK_NAME } from '../../../core/planning/advice/runbook/scripts';
import { createFile, isTaken } from '../../../system/new-file';
import { readFileBytes } from '../../../system/text-file';

/** Holds the answer, with the names of the plan's files. */
export const MANIFEST_NAME = 'advice.json';
const MOST_MANIFEST_BYTES = 50_000_000;

const manifestSchema = z.object({ outcome: z.string(), files: z.array(z.string().regex(/^\w[\w-]*\.(json|sh)$/)) });

/** None where the folder holds no plan. */
function earlierFiles(folder: string): string[] {
  try {
    const bytes = readFileBytes(
      join(folder, MANIFEST_NAME),
      MOST_MANIFEST_BYTES,
      (cause) => new UsageError('cannot-write', cause),
    );
    const names = new Set([...manifestSchema.parse(JSON.parse(bytes.toString())).files, EARLIER_QUOTA_NAME]);
    return [...names].filter((name) => isTaken(join(folder, name)));
  } catch {
    return [];
  }
}

function write(folder: string, files: readonly AdviceFile[]): string | null {
  mkdirSync(folder, { recursive: true });
  const earlier = earlierFiles(folder);
  if (earlier.length > 0 && isTaken(join(folder, LOCK_NAME))) {
    const message = `A script of the plan in ${folder} is running. Wait for it, or give --output another folder. If none is, remove ${join(folder, LOCK_NAME)}.`;
    throw new UsageError('advice-running', message);
  }
  const foreign = files.find(({ fileName }) => !earlier.includes(fileName) && isTaken(join(folder, fileName)));
  if (foreign) {
    const message = `${join(folder, foreign.fileName)} exists, and is no part of an earlier plan. Give --output another folder.`;
    throw new UsageError('file-exists', message);
  }
  const kept = earlier.length > 0 ? mkdtempSync(join(folder, 'earlier-')) : null;
  earlier.forEach((name) => renameSync(join(folder, name), join(kept!, name)));
  // The script comes last, so that a full disk leaves nothing to run.
  for (const { fileName, text } of files.toReversed()) {
    createFile(join(folder, fileName), text, fileName.endsWith('.sh') ? 0o777 : 0o666);
  }
  return kept;
}

/** It replaces nothing. An earlier plan may have been run, so it moves into a folder of its own, with its undo.sh. Gives that folder. */
export function writeAdviceFolder(folder: string, files: readonly AdviceFile[]): string | null {
  try {
    return write(folder, files);
  } catch (error) {
    throw error instanceof UsageError
      ? error
      : new UsageError('cannot-write', `Cannot write to ${folder}: ${messageOf(error)}.`);
  }
}
