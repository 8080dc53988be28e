import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** That of package.json. Throws unless every other file that names a version has the same, and the tag too. */
export function releaseVersion(root: string, tag?: string): string {
  const read = (file: string) => readFileSync(join(root, file), 'utf8');
  const { version } = JSON.parse(read('package.json'));
  const chart = parse(read('charts/kafka-headroom/Chart.yaml'));
  const others = {
    'package-lock.json': JSON.parse(read('package-lock.json')).version,
    'schemas/openapi.json': JSON.parse(read('schemas/openapi.json')).info.version,
    "the chart's version": chart.version,
    "the chart's appVersion": chart.appVersion,
    ...(tag !== undefined && {
      'the tag': tag.replace(/^v/, ''),
      'the first section of CHANGELOG.md': /^## (\S+)/m.exec(read('CHANGELOG.md'))?.[1],
    }),
  };
  const differing = Object.entries(others).filter(([, other]) => other !== version);
  if (differing.length > 0) {
    const list = differing.map(([place, other]) => `${place} says ${other}`).join(', and ');
    throw new Error(`package.json says ${version}, but ${list}. "npm version" sets them all.`);
  }
  return version;
}
