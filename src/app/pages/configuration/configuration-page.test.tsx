import { fireEvent, render, screen } from '@testing-library/react';
import { answerWith, pass, refusal, reply, signIn } from '../../../../tests/support/app';
import { clusterRow } from '../../../../tests/support/cluster-status';
import { HostRouter } from '../../../preview/host/router';
import { ConfigurationPage } from './configuration-page';

const ME = {
  product: 'kafka-headroom',
  version: '1.2.3',
  name: 'ada',
  role: 'Admin',
  needsToken: true,
  clusterCount: 2,
};

let replies;
let sent;

async function open({ runnerUrl = 'http://runner:9464', hasToken = true, role = 'Admin' } = {}) {
  signIn(role);
  const meta = { jsonData: { runnerUrl }, secureJsonFields: { runnerToken: hasToken } };
  render(
    <HostRouter>
      <ConfigurationPage plugin={{ meta }} />
    </HostRouter>,
  );
  await pass(1);
}

async function save(address) {
  fireEvent.change(screen.getByLabelText(/^Address/), { target: { value: address } });
  fireEvent.click(screen.getByText('Save and test'));
  await pass(1);
}

const textOf = (label) => screen.getByLabelText(label).textContent;
const nextStep = () => screen.getByRole('listitem', { current: 'step' }).textContent;

beforeEach(() => {
  jest.useFakeTimers();
  replies = {};
  sent = answerWith(({ path }) => replies[path]);
});
afterEach(() => jest.useRealTimers());

test.each([
  [reply(502), {}, /^Nothing answers at http:\/\/runner:9464.*token was not tested/],
  [reply(502), { runnerUrl: 'http://localhost:9464' }, /Grafana runs in a container/],
  [reply(502), { runnerUrl: 'https://runner:9464' }, /SSL_CERT_DIR/],
  [reply(200, '<html>'), {}, /^The address is wrong/],
  [reply(404, { message: 'no route' }), {}, /^The address is wrong/],
  [refusal(404, 'not-found', 'No such route.'), {}, /^The address is wrong.*Leave out any path/],
  [refusal(403, 'bad-token', 'No.'), {}, /^The token is wrong.*The address is right/],
  [refusal(403, 'bad-token', 'No.'), { hasToken: false }, /^The runner needs a token/],
])('the connection test tells a wrong address from a wrong token (%#)', async (me, settings, words) => {
  replies.me = me;
  await open(settings);
  expect(screen.getByRole('alert').textContent).toMatch(words);
  expect(screen.queryByLabelText('What check finds')).toBeNull();
});

test('once connected shows the findings and the next step', async () => {
  const problems = [
    { state: 'unknown', message: 'There is no limit.' },
    { state: null, message: 'It is blind.' },
  ];
  const clusters = [
    { ...clusterRow({ name: '<img src=x>', state: 'unknown', limit: null }), problems, namings: [] },
    { ...clusterRow({ loadRefusal: null }), namings: ['Strimzi'] },
  ];
  replies = { me: reply(200, ME), clusters: reply(200, { clusters }), findings: reply(200, { clusters }) };
  await open();
  expect(textOf('Runner')).toContain('ConnectedRunner 1.2.3 watches 2 clusters');
  expect(textOf('What check finds')).toMatch(/<img src=x>.*Only watchedUnknownThere is no limit.Remark: It is blind/);
  expect(textOf('What check finds')).toMatch(/production.*Offered for load tests.*StrimziOKNo problems/);
  expect(nextStep()).toMatch(/Give each cluster a limit.*Done for 1 of 2/);

  replies.me = reply(502);
  await pass(6);
  expect(textOf('Runner')).not.toContain('Connected');
});

test.each([
  ['localhost:9464', 'starts with http://'],
  ['http://user:secret@runner', 'Leave out any user'],
])('does not save the address %s', async (address, complaint) => {
  await open({ runnerUrl: '' });
  await save(address);
  expect(screen.getByRole('alert').textContent).toContain(complaint);
  expect(sent).toEqual([]);
});

test('keeps the app enabled and its token when saving, and says if Grafana refuses', async () => {
  replies['/api/plugins/headroom-kafka-app/settings'] = reply(403, { message: 'Access denied' });
  await open({ runnerUrl: '' });
  await save(' http://runner:9464/ ');
  expect(sent[0].body).toEqual({
    enabled: true,
    pinned: true,
    jsonData: { runnerUrl: 'http://runner:9464' },
    secureJsonData: {},
  });
  expect(screen.getByRole('alert').textContent).toMatch(/not saved.*Access denied/);
});

test('has no form for an Editor', async () => {
  await open({ role: 'Editor' });
  expect(screen.queryByRole('textbox')).toBeNull();
  expect(textOf('Runner')).toMatch(/Only a Grafana Admin.*Testing the connection/);
});
