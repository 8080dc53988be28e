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
