import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { MAX_LIMIT_FILE_BYTES } from '../../core/api/requests';
import { UsageError } from '../../core/failure';
import { type Limit, LIMIT_FORMAT_VERSION, limitFileSchema } from '../../core/limit/limit';
import { implausiblePoints } from '../../core/limit/plausibility';
import { atLine, describeMistakes, type Mistake, type Path, validate } from '../config/mistakes';
import { type FileText, readTextFile } from '../config/text-file';

/** JSON lets the last of two equal keys win, which would hide a slip in a typed-in file. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key !== undefined && keys.has(key.value) ? key : repeatedKey(child);
    if (repeated !== undefined) {
      return repeated;
    }
    keys.add(key?.value);
  }
  return undefined;
}

/** Comments and trailing commas are taken, as people type them. */
function parseJson(text: string): { root: Node } | { offset: number; message: string } {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error !== undefined || root === undefined) {
      const cause = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&') : 'value expected';
      const offset = error?.offset ?? 0;
      const column = offset - text.slice(0, offset).lastIndexOf('\n');
      return { offset, message: `This is not valid JSON: ${cause.toLowerCase()} at column ${column}.` };
    }
    const repeated = repeatedKey(root);
    return repeated ? { offset: repeated.offset, message: `The key "${repeated.value}" appears twice.` } : { root };
  } catch (error) {
    if (error instanceof RangeError) {
      return { offset: 0, message: 'This JSON is nested too deeply to be a limit.' };
    }
    throw error;
  }
}

/** Where the value at a path begins, or the nearest one around it. */
function offsetOf(root: Node, path: Path): number {
  const steps = path.filter((step) => typeof step !== 'symbol');
  return findNodeAtLocation(root, steps)?.offset ?? offsetOf(root, steps.slice(0, -1));
}

function toLimit(root: Node): { data: Limit } | { mistakes: Mistake[] } {
  // Before the schema, to which a newer format would only look like misspelled keys.
  const version: unknown = findNodeAtLocation(root, ['formatVersion'])?.value;
  if (typeof version === 'number' && version > LIMIT_FORMAT_VERSION) {
    const message = `formatVersion ${version} is newer than this Kafka Headroom reads (${LIMIT_FORMAT_VERSION}). Upgrade to use this limit.`;
    return { mistakes: [{ path: ['formatVersion'], message }] };
  }
  const result = validate(limitFileSchema, getNodeValue(root));
  const mistakes = 'data' in result ? implausiblePoints(result.data) : [];
  return mistakes.length > 0
    ? { mistakes: mistakes.map(({ index, message }) => ({ path: ['points', index], message })) }
    : result;
}

/** Reads a limit that was exported or typed in. Anything wrong is a UsageError that names the file and the cause. */
export function readLimitFile(path: string): Limit {
  return parseLimitFile(path, readTextFile(path, MAX_LIMIT_FILE_BYTES));
}

/** `path` is only for messages. */
export function parseLimitFile(path: string, content: FileText): Limit {
  if ('cause' in content) {
    throw new UsageError('bad-limit-file', `Cannot read the limit file ${path}: ${content.cause}.`);
  }
  const lineAt = (offset: number) => content.text.slice(0, offset).split('\n').length;
  const parsed = parseJson(content.text);
  if ('message' in parsed) {
    throw new UsageError('bad-limit-file', atLine(path, lineAt(parsed.offset), parsed.message));
  }
  const result = toLimit(parsed.root);
  if ('mistakes' in result) {
    const lineOf = (place: Path) => lineAt(offsetOf(parsed.root, place));
    throw new UsageError('bad-limit-file', describeMistakes(path, result.mistakes, lineOf));
  }
  return result.data;
}
