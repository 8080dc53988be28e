// `npm version` runs this once package.json has the new number.
const { readFileSync, writeFileSync } = require('node:fs');

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

edit('charts/kafka-headroom/Chart.yaml', /^(version|appVersion): .*/gm, `$1: ${version}`);
edit('schemas/openapi.json', /"version": "[^"]+"/, `"version": "${version}"`);
edit('CHANGELOG.md', /^## Unreleased$/m, `## ${version}`);
