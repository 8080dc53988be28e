import { Option } from 'commander';
import { DEFAULT_PEAK_DAYS, type SizingField } from '../../../core/planning/sizing/order';
import { parseSizingField } from '../../../core/planning/sizing/typed';
import { argument } from '../arguments';

/** How long a cluster is looked at for its present. */
export const PLAN_LOOK_SECONDS = 3;

export const sizingOption = (flags: string, description: string, field: SizingField) =>
  new Option(flags, description).argParser(argument((text) => parseSizingField(field, text)));

export interface PeakOptions {
  days?: number;
  percentile?: number;
  excludeDays?: string;
}

export function peakOptions(): Option[] {
  const excluding = new Option('--exclude-days <days>', 'leave out days in UTC: 2026-11-27,2026-12-24..2026-12-26');
  const parseDays = argument((text) => parseSizingField('excludedDays', text));
  return [
    sizingOption('--days <count>', `how many days back to look for the peak (default: ${DEFAULT_PEAK_DAYS})`, 'days'),
    sizingOption(
      '--percentile <number>',
      'use this percentile of the daily peaks, such as 90, in place of the highest',
      'percentile',
    ),
    // Given twice, it would otherwise drop the first days without a word.
    excluding.argParser((text, earlier?: string) => parseDays([earlier, text].filter(Boolean).join())),
  ];
}

export const peakFieldsOf = ({ days, percentile, excludeDays }: PeakOptions) => ({
  days,
  percentile,
  excludedDays: excludeDays,
});
