import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../support/cli';
import { findBreaches } from '../support/plugin-contract';

const BUILT = path.resolve(__dirname, '../../dist/headroom-kafka-app');

function edit(file, change) {
  return (folder) => {
    const content = JSON.parse(readFileSync(path.join(folder, file), 'utf8'));
    change(content);
    writeFileSync(path.join(folder, file), JSON.stringify(content));
  };
}
const manifest = (change) => edit('plugin.json', change);
const write = (file, text) => (folder) => writeFileSync(path.join(folder, file), text);
const remove = (file) => (folder) => rmSync(path.join(folder, file));
const askFor = (name) => (folder) => {
  const code = readFileSync(path.join(folder, 'module.js'), 'utf8');
  writeFileSync(path.join(folder, 'module.js'), code.replace('define([', `define(["${name}",`));
};

function breachesAfter(plugin, damage) {
  const folder = tempFolder();
  cpSync(path.join(BUILT, plugin), folder, { recursive: true });
  damage(folder);
  return findBreaches(folder).join('\n');
}

describe.each([
  ['app', '.'],
  ['panel', 'panel'],
])('the built %s', (_name, plugin) => {
  test("keeps Grafana's contract", () => {
    expect(findBreaches(path.join(BUILT, plugin))).toEqual([]);
  });

  test.each([
    ['Grafana does not share d3-scale', askFor('d3-scale')],
    ['Grafana does not share react-dom/client', askFor('react-dom/client')],
    ['Grafana does not share react-router-dom', askFor('react-router-dom')],
    ['not one unnamed AMD module', write('module.js', 'var plugin = {};')],
    [
      'jsx-runtime.js is bundled',
      edit('module.js.map', (map) => map.sources.push('node_modules/react/jsx-runtime.js')),
    ],
    ['secret.ts is bundled', edit('module.js.map', (map) => map.sources.push('./src/runner/config/secret.ts'))],
    ['lazy chunk', write('312.js', '')],
    ['id: ', manifest((json) => (json.id = `my-${json.id}`))],
    ['does not end in', manifest((json) => (json.type = json.type === 'app' ? 'panel' : 'app'))],
    ['"colour"', manifest((json) => (json.colour = 'red'))],
    ['info.version', manifest((json) => (json.info.version = '%VERSION%'))],
    ['info.keywords', manifest((json) => (json.info.keywords = []))],
    ['grafanaDependency', manifest((json) => (json.dependencies.grafanaDependency = '>=12.4.0'))],
    ['logo.svg is not there', remove('img/logo.svg')],
  ])('would be caught with: %s', (breach, damage) => {
    expect(breachesAfter(plugin, damage)).toContain(breach);
  });
});

test.each([
  ['routes.0.reqRole', manifest(({ routes }) => delete routes[0].reqRole)],
  ['routes.0.reqRole', manifest(({ routes }) => (routes[0].reqRole = 'admin'))],
  ['routes.0.method', manifest(({ routes }) => (routes[0].method = 'GET,POST'))],
  ['only a final *', manifest(({ routes }) => (routes[0].path = 'runner/*/stop'))],
  ['is discarded', manifest(({ routes }) => (routes[0].url += '?key=1'))],
  ['hidden by an earlier route', manifest(({ routes }) => routes.unshift({ ...routes[0], method: 'POST' }))],
  ['outside the app', manifest(({ includes }) => (includes[0].path = '/a/other-app'))],
  ['no page is in the menu', manifest(({ includes }) => includes.forEach((include) => delete include.addToNav))],
  ['drops it from the menu', manifest(({ includes }) => (includes[0].path = '/a/headroom-kafka-app'))],
  ['drops it from the menu', manifest(({ includes }) => (includes[0].defaultNav = true))],
  ['is not declared', manifest((json) => (json.includes = json.includes.filter(({ type }) => type !== 'panel')))],
  ['fleet.json is not there', remove('dashboards/fleet.json')],
  ['another uid', edit('dashboards/fleet.json', (json) => (json.uid = 'other'))],
  ['needs a revision', edit('dashboards/fleet.json', (json) => delete json.revision)],
  ['has inputs', edit('dashboards/fleet.json', (json) => (json.__inputs = []))],
])('the app would be caught with: %s', (breach, damage) => {
  expect(breachesAfter('.', damage)).toContain(breach);
});
