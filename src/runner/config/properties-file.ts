import { isUtf8 } from 'node:buffer';
import { dirname, resolve } from 'node:path';
import { getProperties } from 'properties-file';
import { UsageError } from '../../core/base/failure';
import { readFileBytes, textOf } from '../../system/text-file';

const MAX_PROPERTIES_BYTES = 1_000_000;

/** Java's own encoding for these files. UTF-16 is told from it by its zero bytes. */
const fromLatin1 = (bytes: Buffer) =>
  isUtf8(bytes) || bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1'));

/** A Java properties file that holds secrets. Its refusals name keys, and never values. */
export class PropertiesFile {
  private readonly values: Map<string, string>;

  constructor(private readonly path: string) {
    const unreadable = (cause: string) => this.refusal(`It cannot be read: ${cause}.`);
    const text = textOf(fromLatin1(readFileBytes(path, MAX_PROPERTIES_BYTES, unreadable)), unreadable);
    try {
      this.values = new Map(Object.entries(getProperties(text)));
    } catch {
      // The parser's message would quote the line.
      throw this.refusal('It has a malformed \\u escape. Write a backslash as \\\\.');
    }
  }

  /** Trimmed, as Kafka does. */
  get(key: string): string | undefined {
    const value = this.values.get(key)?.trim();
    if (this.values.has('config.providers') && /\$\{[\w.-]+:/.test(value ?? '')) {
      throw this.refusal(`${key} refers to a config provider, which only Java clients have. Write the value itself.`);
    }
    return value;
  }

  /** The file that a key names, from this file's folder. */
  pathAt(key: string): string | undefined {
    const value = this.get(key);
    return value ? resolve(dirname(this.path), value) : undefined;
  }

  /** The key stores and certificates that it names. */
  locations(): string[] {
    return [...this.values.keys()].filter((key) => key.endsWith('.location')).flatMap((key) => this.pathAt(key) ?? []);
  }

  refusal(message: string): UsageError {
    return new UsageError('bad-client-properties', `${this.path}: ${message}`);
  }
}
