import { createRequire } from 'node:module';
import { version } from '../../../../package.json';
import { describeEvent } from '../../../core/api/event-words';
import type { Download } from '../../../core/api/replies';
import { thresholdsSchema } from '../../../core/capacity/congestion';
import { trialsAsCsv } from '../../../core/testing/report/csv';
import type { ReportBundle, RunFileFormat } from '../../../core/testing/report/report';
import type { Config } from '../../config/schema';
import type { Store } from '../../store/store';
import { runDetail } from './rows';

/** A bundle of its own beside this one, with React inside it, so that nothing else has to load that. */
const loadBundle = (): ReportBundle => createRequire(__filename)('./report.js');

/** A run as a report, as its trials in CSV, or as the JSON of its route. */
export function runFile(parts: { config: Config; store(): Store }, id: string, format: RunFileFormat): Download {
  const run = runDetail(parts, id);
  const thresholds = parts.config.clusters.get(run.cluster)?.thresholds ?? thresholdsSchema.parse({});
  const texts = {
    html: () =>
      loadBundle().renderReport({
        run,
        limit: run.limit?.limit ?? null,
        study: run.study,
        record: run.events.toReversed().map((event) => ({ at: event.at, text: describeEvent(event) })),
        thresholds,
        version,
        madeAt: new Date().toISOString(),
      }),
    csv: () => trialsAsCsv(run),
    json: () => `${JSON.stringify(run, null, 2)}\n`,
  };
  return { fileName: `run-${run.id}.${format}`, text: texts[format]() };
}
