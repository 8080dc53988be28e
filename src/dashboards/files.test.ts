import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { dashboardFiles } from './files';

const PROVISIONING = path.join(__dirname, '../../provisioning');
const files = Object.entries(dashboardFiles());

test('provisioning/dashboards is what "npm run provisioning" writes', () => {
  const shipped = readdirSync(path.join(PROVISIONING, 'dashboards'))
    .map((name) => `dashboards/${name}`)
    .map((name) => [name, readFileSync(path.join(PROVISIONING, name), 'utf8').replaceAll('\r\n', '\n')]);
  expect(shipped).toEqual(files);
});

describe.each(files)('%s', (_name, text) => {
  const { panels, templating } = JSON.parse(text);

  test('uses only variables that it defines, and its data source variable everywhere', () => {
    const defined = templating.list.map(({ name }) => name);
    const used = [...text.matchAll(/\$\{?([a-z]\w*)/gi)].map(([, name]) => name);
    expect(new Set(used)).toEqual(new Set(defined));
    const sources = panels.flatMap((panel) => [panel, ...panel.targets]).map(({ datasource }) => datasource.uid);
    expect(new Set(sources)).toEqual(new Set(['${datasource}']));
  });

  test('shows its links, gives a timeline no pager, and opens on the default data source', () => {
    expect(text).not.toMatch(/inControlsMenu|perPage/);
    expect(templating.list[0]).toMatchObject({ type: 'datasource', current: { text: 'default', value: 'default' } });
  });

  test('fills its grid without overlap', () => {
    const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, cell) => (y + Math.floor(cell / w)) * 24 + x + (cell % w)),
    );
    expect(cells.sort((a, b) => a - b)).toEqual(cells.map((_, index) => index));
  });

  test('shows single figures only from instant queries, so that an old value cannot pass for the present', () => {
    const targets = panels.filter(({ type }) => ['stat', 'table'].includes(type)).flatMap((panel) => panel.targets);
    expect(targets.filter(({ instant, range }) => !instant || range)).toEqual([]);
  });
});
