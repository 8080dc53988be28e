import { z } from 'zod';
import { messageOf } from '../../core/failure';
import { parseBytes, parseBytesPerSecond, parseSeconds } from '../../core/units';

/** A value with a unit, read as on the command line. YAML makes a number of one that has none. */
function quantity(parse: (text: string) => number) {
  return z.union([z.string(), z.number()]).transform((value, context) => {
    try {
      return parse(String(value));
    } catch (error) {
      context.addIssue({ code: 'custom', message: `is not valid: ${messageOf(error)}` });
      return z.NEVER;
    }
  });
}

export const bytesSchema = quantity(parseBytes);
export const bytesPerSecondSchema = quantity(parseBytesPerSecond);
export const secondsSchema = quantity(parseSeconds);

/** Text, also where YAML has made a number or a boolean of it. */
export const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** The schema of a path, which resolves it against the config file's folder. */
export type PathSchema = z.ZodType<string, string>;
