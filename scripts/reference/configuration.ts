import { configDocument } from '../schemas/input-schemas';
import { defaultOf, keysOf, meaningOf, type Schema, valuesOf } from './json-schema';
import { code, codes, link, page, prose, table } from './markdown';

/** A group of more keys than this has a section of its own. */
const MOST_INLINE_KEYS = 3;

const INTRODUCTION = `The runner reads \`kafka-headroom.yaml\` in the current folder, or the file that \`--config\` names. \`kafka-headroom init\` writes a
first one, and \`kafka-headroom validate\` checks one. [Input files](../inputs.md#the-config) says how to write sizes, times and secrets.`;

interface Section {
  path: string;
  schema: Schema;
}

/** Prints each section once. A key that reads the same as in an earlier section is only named, with a link to that. */
function sectionsOf(root: Schema): string[] {
  const firstSeenIn = new Map<string, string>();

  function print({ path, schema }: Section): string[] {
    const heading = path || 'Top level';
    const rows: string[][] = [];
    const repeated = new Map<string, string[]>();
    const children: Section[] = [];

    function addKeys(parent: Schema, prefix: string): void {
      for (const { key, schema: child, isRequired } of keysOf(parent)) {
        const name = prefix + key;
        const identity = JSON.stringify([name, child]);
        const earlier = firstSeenIn.get(identity);
        if (earlier) {
          repeated.set(earlier, [...(repeated.get(earlier) ?? []), name]);
          continue;
        }
        firstSeenIn.set(identity, heading);
        const values = valuesOf(child);
        const group = values ?? child;
        const groupName = values ? `${name}.NAME` : name;
        const hasSection = keysOf(group).length > MOST_INLINE_KEYS;
        const groupPath = [path, groupName].filter(Boolean).join('.');
        const meaning = hasSection ? `${prose(child.description)} See ${link(groupPath)}.` : meaningOf(child);
        rows.push([code(name), defaultOf(child, isRequired), meaning]);
        if (hasSection) {
          children.push({ path: groupPath, schema: group });
        } else {
          addKeys(group, `${groupName}.`);
        }
      }
    }

    addKeys(schema, '');
    return [
      `## ${heading}`,
      rows.length > 0 ? table(['Key', 'Default', 'Meaning'], rows) : '',
      ...[...repeated].map(([where, names]) => `It takes ${codes(names)} as ${link(where)} does.`),
      ...children.flatMap(print),
    ];
  }

  return print({ path: '', schema: root });
}

export const configurationPage = () =>
  page('Config keys', 'src/runner/config', [INTRODUCTION, ...sectionsOf(configDocument())]);
