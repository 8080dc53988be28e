import { dateTimeFormat } from '@grafana/data';
import { Text } from '@grafana/ui';
import { MARK_KINDS } from '../../../../charts/time/time-marks';
import { maxBy } from '../../../../core/base/statistics';
import { formatPercent, formatSeconds } from '../../../../core/base/units';
import { spokenName } from '../../../../core/capacity/use-words';
import type { HistoryPoint } from '../../../../core/planning/history/points';
import { AppLink } from '../../../navigation/app-link';
import { links } from '../../../navigation/links';
import type { RangedHistory } from './use-history';

const MOST_LISTED = 10;

const highestOf = ({ busiestUtilization, utilization }: HistoryPoint) => busiestUtilization ?? utilization ?? 0;

/** The range's highest moment and its marks, in words. */
export function HistoryEvents({ history: { points, marks }, timeZone }: { history: RangedHistory; timeZone: string }) {
  const timeOf = (atMs: number) => dateTimeFormat(atMs, { timeZone, format: 'MMM D, HH:mm' });
  const peak = maxBy(points, highestOf);
  const whose = peak?.busiestUtilization ? spokenName(peak.busiestBroker ?? 'one broker') : 'average';
  const unlisted = marks.length - MOST_LISTED;
  return (
    <ul aria-label="In this range" style={{ margin: 0, listStyle: 'none' }}>
      {peak && highestOf(peak) > 0 ? (
        <li>{`Highest: ${formatPercent(highestOf(peak))} on ${whose}, ${timeOf(peak.atMs)}`}</li>
      ) : null}
      {unlisted > 0 && <li>{`${unlisted} earlier marks are not listed. Zoom in to read them.`}</li>}
      {marks.slice(-MOST_LISTED).map(({ kind, fromMs, toMs, text, runId }, index) => (
        <li key={index}>
          <Text color="secondary">{`${MARK_KINDS[kind].letter} · ${timeOf(fromMs)} · `}</Text>
          {runId ? <AppLink href={links.run(runId)}>{text}</AppLink> : text}
          {runId && ` (${formatSeconds((toMs - fromMs) / 1000)})`}
        </li>
      ))}
    </ul>
  );
}
