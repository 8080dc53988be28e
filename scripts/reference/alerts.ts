import { ALERTS } from '../../src/core/alerts/catalog';
import { NAME_PREFIX, runbookAnchor } from '../../src/core/alerts/definition';
import { DEFAULT_TIMING, duration } from '../../src/core/alerts/timing';
import { ADVICE } from '../../src/core/capacity/advice';
import { code, page, prose, table } from './markdown';

export const alertsPage = () =>
  page('Alert rules', 'src/core/alerts/catalog.ts', [
    `Each name begins with \`${NAME_PREFIX}\`, and leads to its section of the runbook. The times are the defaults of \`kafka-headroom rules\`.`,
    table(
      ['Alert', 'Severity', 'Fires when', 'After', 'A load test silences it'],
      ALERTS.map((alert) => [
        `[${alert.name.replace(NAME_PREFIX, '')}](../alerts.md#${runbookAnchor(alert)})`,
        alert.severity,
        prose(alert.meaning),
        duration(DEFAULT_TIMING[alert.hold]),
        alert.isCapacity ? 'Yes' : 'No',
      ]),
    ),
    '## Advice by resource',
    'An alert that names a resource gives this advice in its description.',
    table(
      ['Resource', 'What to do'],
      Object.entries(ADVICE).map(([name, advice]) => [code(name), prose(advice)]),
    ),
  ]);
