import type { Figure } from '../bench/figures';
import { scoreWorlds } from '../support/incidents';

const WORLDS = 500;
/** Neither the seeds of the unit tests nor those that the constants were chosen on. */
const FIRST_SEED = 100_000;

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** Needs no Kafka. */
export async function measureCauses(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const days of [8, 2]) {
    const { topic, wrongTopic, cause, since, falseCauses } = await scoreWorlds(FIRST_SEED, WORLDS, days);
    const named = (what: string, share: number) => ({
      name: `${days} days of history: ${what}`,
      value: percent(share),
    });
    figures.push(
      { ...named('the true topic is first', topic), target: { text: 'at least 95%', met: topic >= 0.95 } },
      named('another topic is named', wrongTopic),
      named('the topic and the cause are both right', cause),
      named('its start is found within 5 minutes and half of its ramp', since),
      named('a cause is named without an incident', falseCauses),
    );
  }
  return figures;
}
