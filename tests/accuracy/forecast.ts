import type { Figure } from '../bench/figures';
import { backTest } from '../support/peak-histories';

const HISTORIES = 2000;
/** Not the seed of the unit tests. */
const SEED = 2;

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** Needs no Kafka. */
export async function measureForecast(): Promise<Figure[]> {
  const growing = (['compounding', 'straight', 'wandering'] as const).flatMap((growth): Figure[] => {
    const { dated, held, sooner, medianWidthDays, medianErrorDays } = backTest(growth, HISTORIES, SEED);
    const target = growth === 'wandering' ? undefined : { text: 'at least 90%', met: held >= 0.9 };
    return [
      { name: `${growth}: gets a date`, value: percent(dated) },
      { name: `${growth}: the range holds the true date`, value: percent(held), target },
      { name: `${growth}: crosses before the earliest date`, value: percent(sooner) },
      { name: `${growth}: median range, and error`, value: `${medianWidthDays} days, ${medianErrorDays} days` },
    ];
  });
  const { dated } = backTest('none', HISTORIES, SEED);
  return [
    ...growing,
    { name: 'no growth: gets a date', value: percent(dated), target: { text: 'under 2%', met: dated < 0.02 } },
  ];
}
