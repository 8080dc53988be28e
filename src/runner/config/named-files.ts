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
