import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, reply } from '../../../../tests/support/app';
import { offerDataSources } from '../../../preview/host/backend';

const GROUP_PATH = '/api/v1/provisioning/folder/kh/rule-groups/all%20rules';
const ownRule = (title) => ({
  title,
  annotations: { summary: 's' },
  data: [{ model: { expr: 'a' } }, { model: { expr: 'b' } }, { model: {} }],
});
const GROUP = {
  folder: { uid: 'kh', title: 'Kafka Headroom' },
  group: 'all rules',
  body: { rules: ['A', 'B'].map(ownRule) },
};
const LISTING_PATH = '/api/prometheus/grafana/api/v1/rules';

const listing = (rules?) =>
  reply(200, { data: { groups: rules ? [{ name: 'kafka-headroom', file: 'Ops', rules }] : [] } });

const reading = (cluster, value, holds, isSilenced = false) => ({
  cluster,
  broker: 'b1',
  value,
  threshold: 0.2,
  holds,
  isSilenced,
});
const rule = (name, ...readings) => ({
  name,
  severity: 'critical',
  meaning: 'Handlers are busy.',
  advice: 'Reduce the traffic.',
  holdSeconds: 180,
  comparison: { is: 'under', unit: 'ratio' },
  readings,
});

let replies;
let sent;

function open(rules, role = 'Admin') {
  replies['GET alerts'] = reply(200, { rules });
  return openApp('/alerts', { role });
}

async function install() {
  await open([rule('A')]);
  fireEvent.click(screen.getByText('Install in Grafana'));
  await pass(1);
  return sent.filter(({ method }) => method !== 'GET');
}

const textOf = (label) => screen.getByLabelText(label).textContent;

beforeEach(() => {
  jest.useFakeTimers();
  const source = (uid, type, isDefault) => ({ uid, name: uid, type, isDefault });
  replies = {
    [`GET ${LISTING_PATH}`]: listing(),
    'GET alerts/grafana': reply(200, GROUP),
    'GET /api/folders/kh': reply(404),
    'POST /api/folders': reply(200, {}),
    [`PUT ${GROUP_PATH}`]: reply(202, {}),
  };
  sent = answerWith(({ method, path }) => replies[`${method} ${path}`]);
  offerDataSources([source('loki', 'loki'), source('p1', 'prometheus', false), source('p2', 'prometheus', true)]);
});
afterEach(() => jest.useRealTimers());

test('gives each rule its threshold and closest value, those that are met first', async () => {
  await open([
    rule('Calm', reading('a', 0.9, false), reading('b', 0.4, false), reading('c', null, null)),
    rule('Tested', reading('a', 0.01, true, true)),
    rule('Blind', reading('a', null, null)),
    rule('Busy', reading('a', 0.01, true, true), reading('<img src=x>', 0.1, true)),
  ]);
  expect(screen.getAllByRole('group').map((row) => row.textContent)).toEqual([
    expect.stringMatching(/^Met now.*Busy · Fires when under 20% for 3 min10% on <img src=x>, b1$/),
    expect.stringMatching(/^Not met.*40% on b, b1No figure for 1 of 3 clusters$/),
    expect.stringMatching(/^Silenced.*1% on a/),
    expect.stringMatching(/^Unknown/),
  ]);
  fireEvent.click(screen.getByLabelText('Details of Calm'));
  expect(textOf('Calm')).toMatch(/Reduce the traffic.*aNot met90%under 20%.*cUnknownnone/);
});

test('a figure that is zero everywhere points at no cluster', async () => {
  const calm = rule('Offline', reading('a', 0, false), reading('b', 0, false));
  await open([{ ...calm, comparison: { is: 'over', unit: 'count' } }]);
  expect(textOf('Offline')).toMatch(/0 on every cluster$/);
});

test('installs editable rules on the default Prometheus, in a new folder', async () => {
  expect(await install()).toMatchObject([
    { path: '/api/folders', body: GROUP.folder },
    { path: GROUP_PATH, body: GROUP.body, headers: { 'X-Disable-Provenance': 'true' } },
  ]);
  expect(sent.find(({ path }) => path === 'alerts/grafana').query).toEqual({ datasourceUid: 'p2' });
  expect(screen.getByText('Installed 2 rules just now.')).toBeTruthy();
});

test("keeps a folder that exists, and shows Grafana's refusal without trying again", async () => {
  replies['GET /api/folders/kh'] = reply(200, {});
  replies[`PUT ${GROUP_PATH}`] = reply(403, { message: 'Access denied' });
  expect(await install()).toMatchObject([{ method: 'PUT' }]);
  expect(screen.getByRole('alert').textContent).toMatch(/were not installed.*role may not.*Access denied/);
});

test('cannot install without a Prometheus data source', async () => {
  offerDataSources([]);
  expect(await install()).toEqual([]);
  expect(textOf('Install the rules')).toContain('Grafana has no Prometheus data source');
});

test("offers a Viewer only the download, for this Grafana's data source", async () => {
  await open([rule('A')], 'Viewer');
  expect(textOf('Install the rules')).toMatch(/none of them yet.*Only an Admin can install/);
  expect(screen.queryByText('Install in Grafana')).toBeNull();
  fireEvent.click(screen.getByText('Download'));
  fireEvent.click(screen.getByText('Grafana provisioning file'));
  await pass(1);
  expect(sent.find(({ query }) => query.format).query).toEqual({ format: 'grafana', datasourceUid: 'p2' });
});

test.each([
  [{}, /^Install the rules2 rules are installed in GrafanaThey are in the folder "Ops", and query p1.*Install again/],
  [{ query: 'old' }, /from another release: 1 of the runner's 2 rules/],
  [{ health: 'error', lastError: 'no such host' }, /cannot evaluate 1: no such host/],
  [{ provenance: 'file' }, /A provisioning file made them(?!.*Install again)/],
])('a later visit shows the rules that Grafana has: %j', async (changes, words) => {
  const installed = (name) => ({ name, query: 'a | b', annotations: { summary: 's' }, queriedDatasourceUIDs: ['p1'] });
  replies[`GET ${LISTING_PATH}`] = listing([installed('A'), { ...installed('B'), ...changes }]);
  await open([rule('A')]);
  await pass(1);
  expect(textOf('Install the rules')).toMatch(words);
  expect(screen.getByLabelText(/^Data source/).value).toBe('p1');
});

test.each([
  ['over', 'ratio', 0.8751, 0.875, /over 87.5% for 3 min88% on/],
  ['over', 'ratio', 0.8749, 0.872, /over 87.2% for 3 min87.5% on/],
  ['under', 'seconds', 0, 216_000, /under 60 h for 3 minReached on/],
  ['under', 'seconds', 5, 21_600, /under 6 h for 3 minIn 5 s on/],
  ['over', 'seconds', 0.07, 0.06, /over 60 ms for 3 min70 ms on/],
  ['over', 'count', 1234, 0, /over 0 for 3 min1,234 on/],
])('a figure %s a threshold in %s reads as it is: %d against %d', async (is, unit, value, threshold, words) => {
  await open([{ ...rule('A', { ...reading('a', value, true), threshold }), comparison: { is, unit } }]);
  expect(textOf('A')).toMatch(words);
});
