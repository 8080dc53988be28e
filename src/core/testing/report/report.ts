import type { Thresholds } from '../../capacity/congestion';
import type { Limit } from '../../capacity/limit';
import type { RunWithTrials } from '../run';
import type { StudyResult } from '../study';

export const RUN_FILE_FORMATS = ['html', 'csv', 'json'] as const;
export type RunFileFormat = (typeof RUN_FILE_FORMATS)[number];

/** Everything that a run's report tells. */
export interface Report {
  run: RunWithTrials;
  /** Null unless it is a search that completed. */
  limit: Limit | null;
  /** Null unless it is one search of a study. */
  study: StudyResult | null;
  /** Who started, stopped and resumed it, oldest first. */
  record: Array<{ at: string; text: string }>;
  /** Those of the cluster when the report is made. A run does not keep its own. */
  thresholds: Thresholds;
  version: string;
  /** ISO 8601. */
  madeAt: string;
}

/** What the bundle report.js gives the runner. */
export interface ReportBundle {
  renderReport(report: Report): string;
}
