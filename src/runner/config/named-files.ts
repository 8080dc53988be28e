import type { Config } from './schema';
import { PropertiesFile } from './properties-file';

function storesOf(clientProperties: string): string[] {
  try {
    return new PropertiesFile(clientProperties).locations();
  } catch {
    // Connecting says what is wrong with it.
    return [];
  }
}

/** Every file that a config names, and the key stores that its client.properties files name. */
export function namedFiles({ files = [], clusters }: Config): string[] {
  const properties = new Set([...clusters.values()].flatMap(({ clientProperties }) => clientProperties ?? []));
  return [...new Set([...files, ...[...properties].flatMap(storesOf)])];
}

/** The keys whose value is one of some paths. Messages give these, as by a slip such as `tokenFile: ${TOKEN}` a path is a secret. */
export function keysNaming(isSought: (value: unknown) => boolean, value: unknown, key: string[] = []): string[] {
  const entries = value instanceof Map ? [...value] : value instanceof Object ? Object.entries(value) : [];
  return isSought(value)
    ? [key.join('.')]
    : entries.flatMap(([name, child]) => keysNaming(isSought, child, [...key, name]));
}
