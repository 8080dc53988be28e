import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, reply } from '../../../../tests/support/app';

const GROUP_PATH = '/api/v1/provisioning/folder/kh/rule-groups/all%20rules';
const GROUP = { folder: { uid: 'kh', title: 'Kafka Headroom' }, group: 'all rules', body: { rules: [{}, {}] } };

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
    'GET /api/datasources': reply(200, [
      source('loki', 'loki'),
      source('p1', 'prometheus', false),
      source('p2', 'prometheus', true),
    ]),
    'GET alerts/grafana': reply(200, GROUP),
    'GET /api/folders/kh': reply(404),
    'POST /api/folders': reply(200, {}),
    [`PUT ${GROUP_PATH}`]: reply(202, {}),
  };
  sent = answerWith(({ method, path }) => replies[`${method} ${path}`]);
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

test('installs editable rules on the default Prometheus, in a new folder', async () => {
  expect(await install()).toMatchObject([
    { path: '/api/folders', body: GROUP.folder },
    { path: GROUP_PATH, body: GROUP.body, headers: { 'X-Disable-Provenance': 'true' } },
  ]);
  expect(sent.find(({ path }) => path === 'alerts/grafana').query).toEqual({ datasourceUid: 'p2' });
  expect(screen.getByText('2 rules are installed')).toBeTruthy();
});

test("keeps a folder that exists, and shows Grafana's refusal without trying again", async () => {
  replies['GET /api/folders/kh'] = reply(200, {});
  replies[`PUT ${GROUP_PATH}`] = reply(403, { message: 'Access denied' });
  expect(await install()).toMatchObject([{ method: 'PUT' }]);
  expect(screen.getByRole('alert').textContent).toMatch(/were not installed.*role may not.*Access denied/);
});

test('cannot install without a Prometheus data source', async () => {
  replies['GET /api/datasources'] = reply(200, []);
  expect(await install()).toEqual([]);
  expect(textOf('Install the rules')).toContain('Grafana has no Prometheus data source');
});

test('offers a Viewer only the download', async () => {
  await open([rule('A')], 'Viewer');
  expect(textOf('Install the rules')).toMatch(/Only an Admin can install.*them\.Download$/);
  expect(sent.map(({ path }) => path)).not.toContain('/api/datasources');
});
