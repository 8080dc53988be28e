import { act, fireEvent, screen, within } from '@testing-library/react';
import { answerWith, openApp, pass, reply } from '../../../../../tests/support/app';
import { clusterStatus } from '../../../../../tests/support/cluster-status';
import { inRing, watchingAt } from '../../../../../tests/support/watched-cluster';
import { officeHours, weekAfter } from '../../../../../tests/support/weekly-cycles';
import { finish } from '../../../../core/base/steps';
import { statusOf } from '../../../../core/cluster/status';
import { planRollingAhead } from '../../../../core/planning/cycle/loss-ahead';
import { findSafeHours } from '../../../../core/planning/cycle/safe-hours';

/** It is Monday, just after midnight. */
const watch = watchingAt([0.3, 0.3, 0.3]);
watch.metadata = inRing(3, { racks: ['a', 'b', 'c'], voters: [2, 1, 3] });
const judgment = watch.after(90);

async function open(tab, days = 8) {
  const week = weekAfter(judgment, { days, share: officeHours(0.3, 0.55) });
  const answers = {
    status: () => clusterStatus({ ...statusOf('production', judgment, judgment.atMs), loss: judgment.losses.answer }),
    'safe-hours': ({ scenario, forSeconds }) =>
      finish(findSafeHours(judgment, { scenario, forSeconds: +forSeconds }, week)),
    'rolling-restart': ({ at }) => finish(planRollingAhead(judgment, { at }, week)),
  };
  const sent = answerWith(({ path, query }) => answers[path] && reply(200, answers[path](query)));
  await openApp(`/clusters/production?tab=${tab}&timezone=utc`);
  return sent;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const textOf = (label) => screen.getByLabelText(label).textContent;

test('the week reads by signs and by the keyboard, with one stop for Tab', async () => {
  await open('outlook');
  expect(textOf('When is it safe?')).toContain('Now Any one broker can go from now to Mon Jun 1, 09:00.');
  const grid = screen.getByLabelText('Hours of the coming week');
  const stops = () => [...grid.querySelectorAll('[tabindex="0"]')];
  act(() => stops()[0].focus());
  for (const key of ['ArrowLeft', 'ArrowDown', ...Array(9).fill('ArrowRight')]) {
    fireEvent.keyDown(document.activeElement, { key });
  }
  expect(stops()).toEqual([document.activeElement]);
  expect([...stops()[0].children].map(({ textContent }) => textContent)).toEqual(['x', 'No', '110%']);
  expect(textOf('When is it safe?')).toMatch(/Tue Jun 2, 09:00: No\. .* would use 110%/);
});

test('the loss and the length of the work are asked for, with the zone', async () => {
  const sent = await open('outlook');
  const section = within(screen.getByLabelText('When is it safe?'));
  fireEvent.click(section.getByLabelText('A rack'));
  fireEvent.click(section.getByLabelText('For 4 h'));
  await pass(1);
  const { query } = sent.findLast(({ path }) => path === 'safe-hours');
  expect(query).toMatchObject({ scenario: 'largest-rack', forSeconds: '14400', timeZone: 'UTC' });
});

test('without a history it is one line, and no grid', async () => {
  await open('outlook', 0);
  expect(textOf('When is it safe?')).toMatch(/Not enough data .* it takes a week/);
  expect(screen.queryByLabelText('Hours of the coming week')).toBeNull();
});

test('the rolling order is a yes for now, says until when, and is a no at the peak', async () => {
  await open('brokers');
  expect(textOf('Rolling restart')).toMatch(/Yes 3 nodes .* a no from Mon Jun 1, 09:00.*3\. kafka-1.*active/);
  fireEvent.click(screen.getByLabelText("At the week's peak"));
  await pass(1);
  expect(textOf('Rolling restart')).toMatch(/No No step is a yes/);
});
