import { locationService } from '@grafana/runtime';
import { fireEvent, screen } from '@testing-library/react';
import { answerWith, never, openApp, pass, refusal, reply } from '../../../../../tests/support/app';
import { clusterStatus } from '../../../../../tests/support/cluster-status';
import { inRing, watchingAt } from '../../../../../tests/support/watched-cluster';
import { finish } from '../../../../core/base/steps';
import { NO_BOOTSTRAP } from '../../../../core/cluster/evidence/evidence';
import { canLose } from '../../../../core/cluster/loss/can-lose';
import { statusOf } from '../../../../core/cluster/status';

let watch, judgment, respond;
const text = () => screen.getByLabelText(/^Can it lose .* now/).textContent;

function judgeWith(metadata) {
  watch = watchingAt([0.4, 0.4, 0.4]);
  watch.metadata = metadata;
  judgment = watch.after(90);
}

beforeEach(() => {
  jest.useFakeTimers();
  judgeWith(inRing(3));
  respond = ({ brokers }) => reply(200, finish(canLose(judgment, { brokers: brokers.split(',') })));
  const status = () =>
    clusterStatus({ ...statusOf('production', judgment, judgment.atMs), loss: judgment.losses.answer });
  answerWith(({ path, query }) => (path === 'can-lose' ? respond(query) : { status: reply(200, status()) }[path]));
});
afterEach(() => jest.useRealTimers());

test('answers for any one broker, and then for the chosen ones', async () => {
  await openApp('/clusters/production?tab=brokers');
  expect(text()).toMatch(/Yes At worst, without kafka-\d: The fullest survivor, kafka-\d, would use 80%/);
  fireEvent.click(screen.getByLabelText('kafka-0'));
  await pass(1);
  fireEvent.click(screen.getByLabelText('kafka-1'));
  await pass(1);
  expect(locationService.getSearch().get('lose')).toBe('1,2');
  expect(text()).toContain('Can it lose kafka-0 and kafka-1 now?');
  expect(text()).toContain('No Without kafka-0 and kafka-1: That would leave 6 partitions under the minimum ISR');
});

test('the headline and the section give one answer, also as it changes', async () => {
  await openApp('/clusters/production?tab=brokers');
  const headline = () => screen.getByLabelText('State').textContent;
  expect([headline(), text()]).toEqual([
    expect.stringMatching(/^OK.*cluster can lose a broker/),
    expect.stringContaining('Yes At worst'),
  ]);
  const metadata = inRing(3);
  metadata.partitions.push({ ...metadata.partitions[0], topic: 'single', replicas: [1], isr: [1] });
  judgeWith(metadata);
  await pass(6);
  expect(headline()).toMatch(/^Low headroom.*It cannot lose kafka-0.*single-0/);
  expect(text()).toMatch(/No At worst, without kafka-0.*single-0/);
});

test('each resource is shown on its fullest broker, or as unseen', async () => {
  await openApp('/clusters/production?tab=brokers');
  expect(screen.getByLabelText('What runs out first').textContent).toMatch(
    /Traffic in on kafka-\d40%Handler time on kafka-\d1[23]%Partitions on kafka-\d0%9 not measuredBytes out: /,
  );
});

test('never shows the answer to one choice for another', async () => {
  await openApp('/clusters/production?lose=2');
  respond = never;
  fireEvent.click(screen.getByLabelText('kafka-0'));
  await pass(1);
  expect(text()).toMatch(/kafka-2Working it out…$/);
});

test('without the assignment it speaks only of capacity', async () => {
  judgeWith(NO_BOOTSTRAP);
  await openApp('/clusters/production?tab=brokers');
  expect(text()).toMatch(/Load fits.*60% of its limit\. Partitions are not checked/);
  expect(text()).not.toContain('Yes');
});

test('dates an answer that cannot be renewed, and drops one that may not be seen', async () => {
  await openApp('/clusters/production?lose=1');
  respond = () => reply(502);
  await pass(11);
  expect(text()).toMatch(/This answer is 1\d s old\. The runner cannot be reached/);
  respond = () => refusal(403, 'forbidden', 'This needs the role Viewer.');
  await pass(11);
  expect(text()).toMatch(/No answer\. You may not see this\. This needs the role Viewer\.$/);
});

test('once every exporter fails, nothing is live and no load fits, from the next poll on', async () => {
  judgeWith(NO_BOOTSTRAP);
  await openApp('/clusters/production?lose=kafka-1');
  await pass(1);
  expect(document.body.textContent).toMatch(/Live, .*Load fits/);
  [0, 1, 2].forEach((index) => watch.silent.add(index));
  judgment = watch.after(15);
  respond = never;
  await pass(3);
  expect(screen.getByLabelText('State').textContent).toMatch(/^UnknownLast metrics 1\d s ago/);
  expect(document.body.textContent).not.toMatch(/Live, |Load fits/);
});
