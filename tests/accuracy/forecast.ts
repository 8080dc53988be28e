import type { Figure } from '../bench/figures';
import { backTest, plain, rough } from '../support/forecast-record';

const HISTORIES = 500;
/** Neither the seed of the unit tests nor one that the forecast's constants were chosen on. */
const SEED = 2;

const GROWING = {
  compounding: plain({ growth: 'compounding' }),
  straight: plain({ growth: 'straight' }),
  wandering: plain({ growth: 'compounding', walk: 0.01 }),
  'wandering and troubled': plain({ growth: 'compounding', walk: 0.01, isTroubled: true }),
  rough,
};
const FLAT = { flat: plain({ growth: 'none' }), 'flat and troubled': plain({ growth: 'none', isTroubled: true }) };

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** Needs no Kafka. */
export async function measureForecast(): Promise<Figure[]> {
  const growing = Object.entries(GROWING).flatMap(([kind, draw]): Figure[] => {
    const { dated, held, closed, sooner, medianWidthDays, medianErrorDays } = backTest(draw, HISTORIES, SEED);
    const target = { text: 'at least 90%', met: held >= 0.9 };
    return [
      { name: `${kind}: gets a date`, value: percent(dated) },
      { name: `${kind}: the range holds the true date`, value: percent(held), target },
      { name: `${kind}: the range ends within a year`, value: percent(closed) },
      { name: `${kind}: crosses before the earliest date`, value: percent(sooner) },
      { name: `${kind}: median range, and error`, value: `${medianWidthDays} days, ${medianErrorDays} days` },
    ];
  });
  const flat = Object.entries(FLAT).map(([kind, draw]): Figure => {
    const { dated } = backTest(draw, HISTORIES, SEED);
    return { name: `${kind}: gets a date`, value: percent(dated), target: { text: 'under 2%', met: dated < 0.02 } };
  });
  return [...growing, ...flat];
}
