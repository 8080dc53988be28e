/** The kinds of value that keys all over the config take. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../core/base/failure';
import { parseBytes, parseBytesPerSecond, parseSeconds } from '../../core/base/units';

/** A transform that turns a parser's error into a mistake at its key. */
export function parsedBy<T>(parse: (text: string) => T) {
  return (value: string | number, context: z.RefinementCtx): T => {
    try {
      return parse(String(value));
    } catch (error) {
      context.addIssue({ code: 'custom', message: `is not valid: ${messageOf(error)}` });
      return z.NEVER;
    }
  };
}

/** A check by a function that gives the rest of a sentence about what is wrong, or throws. */
export function checkedBy(complaintAbout: (text: string) => string | undefined) {
  return (text: string, context: z.RefinementCtx): void => {
    const message = parsedBy(complaintAbout)(text, context);
    if (typeof message === 'string') {
      context.addIssue({ code: 'custom', message });
    }
  };
}

export function notBoth(one: string, other: string) {
  return z.refine<Record<string, unknown>>(
    (value) => value[one] === undefined || value[other] === undefined,
    `takes ${one} or ${other}, not both`,
  );
}

/** YAML makes a number of 100 or 007 unless it is in quotes. */
export const textOrNumber = z.union([z.string(), z.number()]);

export const bytesSchema = textOrNumber.transform(parsedBy(parseBytes));
export const bytesPerSecondSchema = textOrNumber.transform(parsedBy(parseBytesPerSecond));
export const secondsSchema = textOrNumber.transform(parsedBy(parseSeconds));

export const secondsBetween = (lowest: number, highest: number, range: string) =>
  secondsSchema.refine((value) => value >= lowest && value <= highest, `must be from ${range}`);

/** Text, also where YAML has made a number or a boolean of it. */
export const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });
export const headerText = z.string().regex(/^[!-~]+$/, 'must be plain ASCII text without spaces');
export const tokenSchema = z.string().trim().pipe(headerText);

function resolvePath(folder: string, path: string): string {
  return path.startsWith('~/') ? resolve(homedir(), path.slice(2)) : resolve(folder, path);
}

/** The longest name that file systems take. */
const MAX_FILE_NAME_LENGTH = 255;

/** `keyFile: ${TLS_KEY}` is an easy slip, and whatever failed to open that path would quote the key. */
const canBePath = (text: string) =>
  !/[\n\0]/.test(text) && text.split(/[/\\]/).every((name) => name.length <= MAX_FILE_NAME_LENGTH);

/** A path, which comes out resolved against the config file's folder. `note` is told of each. */
export function pathSchema(folder: string, note?: (path: string) => void) {
  return z
    .string()
    .min(1)
    .refine(canBePath, "must be a file's path, and not its content")
    .transform((text) => {
      const path = resolvePath(folder, text);
      note?.(path);
      return path;
    });
}

export type PathSchema = ReturnType<typeof pathSchema>;
