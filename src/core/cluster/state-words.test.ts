import { inRing, watchingAt, withoutBroker } from '../../../tests/support/watched-cluster';
import { headlineOf } from './headline';
import { stateWordOf } from './state-words';
import { statusOf } from './status';

test.each([
  [{ value: 0.96 }, 'Near limit'],
  [{ value: 1.003 }, 'At limit'],
  [{ value: 1.4 }, 'Over limit'],
  [{ value: 1.4, soft: ['at-least'] }, 'May be over limit'],
  [{ value: 0.2, fullWithin: 'hours' }, 'Disk filling up'],
])('near-limit with %j reads "%s"', (binding, word) => {
  expect(stateWordOf('near-limit', { soft: [], ...binding })).toBe(word);
});

describe('a broker has one name', () => {
  const sentencesOf = (judgment) => {
    const { sentence, details } = headlineOf(statusOf('production', judgment, judgment.atMs));
    const { outcomes, assumptions } = judgment.losses.answer;
    const ofLosses = outcomes.flatMap(({ summary, lostShownNames }) => [summary, ...lostShownNames]);
    return [sentence, ...details, ...ofLosses, ...assumptions].join(' ');
  };

  test('in the state and in its losses, while programs still get its id', () => {
    const watch = Object.assign(watchingAt([0.3, 1.2, 0.6]), { metadata: inRing(3) });
    const judgment = watch.after(90);
    expect(sentencesOf(judgment)).toMatch(/kafka-1 is using 120%.*cannot lose kafka-\d/);
    expect(sentencesOf(judgment)).not.toMatch(/broker \d/i);
    expect(judgment.losses.answer.outcomes[0].lost).toEqual([expect.stringMatching(/^broker \d$/)]);
  });

  test('once it is down', () => {
    const watch = Object.assign(watchingAt([0.2, 0.2, 0.2, 0.2]), { metadata: inRing(4) });
    watch.after(90);
    watch.silent.add(2);
    watch.setAll({ underReplicated: 1 });
    watch.metadata = withoutBroker(inRing(4), 3);
    const sentences = sentencesOf(watch.after(90));
    expect(sentences).toMatch(/kafka-2 is down.*taken to stay down: kafka-2/);
    expect(sentences).not.toMatch(/broker \d/i);
  });
});
