/** How the forms of `can-lose` read the weekly cycle. */
import type { RollingQuestion } from '../../../core/cluster/loss/rolling';
import type { ExpectedWeek } from '../../../core/planning/cycle/expected-week';
import type { LossTime } from '../../../core/planning/cycle/loss-ahead';
import { waitAtMost } from '../../../system/waiting';
import type { Context } from '../context';
import { readingAlone } from '../output/reading-progress';
import { lookAt, windowSecondsOf } from '../watching/look';
import type { LossOptions } from './loss-wait';

/** A yes for now is getting older meanwhile. */
const CYCLE_WAIT_MS = 5000;

export const VERDICTS = { yes: 'yes', no: 'no', unknown: 'not enough data' };

export type CycleOptions = LossOptions & LossTime & RollingQuestion & { timeZone: string };

/** Intl has no name for a TZ that it does not know. */
export function localTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC';
}

async function readerOf({ config, store }: Context, name: string, reading: Partial<ReturnType<typeof readingAlone>>) {
  const [{ clusterConfig }, { CycleReader }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/history/cycle-reader'),
  ]);
  return new CycleReader(config, clusterConfig(config, name), store, { work: 'alone', ...reading });
}

/** For an answer about the present, which does without the cycle if that is slow. `end` gives null unless it was started. */
export async function openCycle(context: Context, name: string, { timeZone, skipLoad }: CycleOptions) {
  const reader = await readerOf(context, name, {});
  let isStarted = false;
  return {
    start() {
      isStarted = !skipLoad;
      if (isStarted) {
        void reader.read(timeZone);
      }
    },
    async end(): Promise<ExpectedWeek | null> {
      const week = isStarted ? await waitAtMost(CYCLE_WAIT_MS, reader.read(timeZone), () => null) : null;
      reader.close();
      return week;
    },
  };
}

/** The past comes first, since it can take long and the present must be fresh. */
export async function lookWithCycle(context: Context, name: string, { timeZone, window }: CycleOptions) {
  windowSecondsOf(window);
  const week = await (await readerOf(context, name, readingAlone(name))).read(timeZone);
  return { week, judgment: await lookAt(context, name, window) };
}
