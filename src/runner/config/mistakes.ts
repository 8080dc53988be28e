import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { minBy } from '../../core/base/statistics';

export type Path = readonly PropertyKey[];

/** Something wrong in a file that a person wrote. */
export interface Mistake {
  path: Path;
  /** A whole sentence. */
  message: string;
}

const MAX_MISTAKES_SHOWN = 5;
const MAX_KEY_LENGTH_SHOWN = 60;
const MAX_MESSAGE_LENGTH = 1000;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '') || 'The file';
}

/** For "0,25", or for a number in quotes. */
function numberAdvice(expected: string, input: unknown): string {
  if (!['number', 'int'].includes(expected) || typeof input !== 'string' || !/^\d[\d.,]*$/.test(input)) {
    return '';
  }
  return input.includes(',') ? ', with a decimal point and no commas' : ', not text: without quotes or a variable';
}

/** The rest of a sentence that begins with the key's name. It never holds the value, which may be a secret. */
function predicateOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined || issue.input === null) {
    return 'is missing or has no value';
  }
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${numberAdvice(issue.expected, issue.input)}`;
    case 'invalid_value':
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}`;
    case 'invalid_format':
      return issue.format === 'datetime' ? 'must be a time with its zone, such as 2026-01-31T12:00:00Z' : undefined;
    case 'too_small':
      if (issue.origin === 'number') {
        return `must be ${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}`;
      }
      return issue.minimum === 1 ? 'must not be empty' : undefined;
    case 'too_big':
      if (issue.origin === 'number') {
        return `must be ${issue.inclusive ? 'at most' : 'under'} ${issue.maximum}`;
      }
      return issue.origin === 'array' ? `must have at most ${issue.maximum} entries` : undefined;
    default:
      return undefined;
  }
}

function adviceFor(key: string, knownKeys: string[]): string {
  if (/^\d/.test(key)) {
    return 'Inside { } a comma ends a value, so write a number with a decimal point and no commas.';
  }
  const plain = (text: string) => text.toLowerCase().replace(/[-_ ]/g, '');
  const editsTo = (known: string) => distance(plain(key), plain(known));
  const nearest = minBy(knownKeys, editsTo);
  return nearest !== undefined && editsTo(nearest) <= Math.max(2, nearest.length / 3)
    ? `Did you mean "${nearest}"?`
    : `The keys here are ${knownKeys.join(', ')}.`;
}

function unknownKey(parent: Path, key: string, knownKeys: string[] = []): Mistake {
  const shown = key.slice(0, MAX_KEY_LENGTH_SHOWN);
  const place = parent.length > 0 ? ` in ${nameOf(parent)}` : '';
  return { path: [...parent, key], message: `Unknown key "${shown}"${place}. ${adviceFor(shown, knownKeys)}` };
}

/** Replaces a failed union by the issues of the alternative that came closest. */
function flatten(issues: readonly z.core.$ZodIssue[], parent: Path = []): z.core.$ZodIssue[] {
  const remoteness = (branch: z.core.$ZodIssue[]) =>
    branch.some((issue) => issue.code === 'invalid_type' && issue.path.length === 0) ? Infinity : branch.length;
  return issues.flatMap((issue) => {
    const path = [...parent, ...issue.path];
    if (issue.code === 'invalid_key') {
      return flatten(issue.issues, path);
    }
    const closest = issue.code === 'invalid_union' ? minBy(issue.errors, remoteness) : undefined;
    return closest ? flatten(closest, path) : [{ ...issue, path }];
  });
}

function sentenceOf({ path, message }: z.core.$ZodIssue): string {
  // zod's own messages begin with a capital; ours go on from the key's name.
  return `${nameOf(path)}${/^[a-z]/.test(message) ? ' ' : ': '}${message}${/[.?]$/.test(message) ? '' : '.'}`;
}

/** The places whose value is of the right type, and is refused all the same. */
export function refusedPaths(schema: z.ZodType, value: unknown): Path[] {
  const issues = flatten(schema.safeParse(value).error?.issues ?? []);
  return issues.filter(({ code }) => code !== 'invalid_type').map(({ path }) => path);
}

/** Parses a value, or says in plain words what is wrong with it. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): { data: z.output<Schema> } | { mistakes: Mistake[] } {
  // Only the error map sees the schema that refused a key, and so the keys that it would have taken.
  const knownKeys = new Map<string[], string[]>();
  const result = schema.safeParse(value, {
    error: (issue) => {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
        knownKeys.set(issue.keys, Object.keys(issue.inst.shape));
      }
      return predicateOf(issue);
    },
  });
  if (result.success) {
    return { data: result.data };
  }
  const issues = flatten(result.error.issues);
  // One more than is shown, to tell that there are more.
  const first = <T>(items: T[]) => items.slice(0, MAX_MISTAKES_SHOWN + 1);
  const unknownKeys = first(issues.filter((issue) => issue.code === 'unrecognized_keys')).flatMap(({ path, keys }) =>
    first(keys).map((key) => unknownKey(path, key, knownKeys.get(keys))),
  );
  // A misspelled key is also a missing one, and saying both would hide the cause.
  return {
    mistakes:
      unknownKeys.length > 0
        ? unknownKeys
        : first(issues).map((issue) => ({ path: issue.path, message: sentenceOf(issue) })),
  };
}

export function atLine(file: string, line: number, message: string): string {
  // What a message quotes is in its middle, and its advice at the end.
  const half = MAX_MESSAGE_LENGTH / 2;
  const shown = message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, half)}…${message.slice(-half)}` : message;
  return `${file}, line ${line}: ${shown}`;
}

/** One line for each of the first few mistakes. */
export function describeMistakes(file: string, mistakes: Mistake[], lineOf: (path: Path) => number): string {
  const lines = mistakes.slice(0, MAX_MISTAKES_SHOWN).map(({ path, message }) => atLine(file, lineOf(path), message));
  return [...lines, ...(mistakes.length > lines.length ? ['There are more mistakes after these.'] : [])].join('\n');
}
