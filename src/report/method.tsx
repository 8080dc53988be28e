import { headroomRatio } from '../core/capacity/utilization';
import type { Report } from '../core/testing/report/report';
import { CLOSED_RATIO } from '../core/capacity/limit';
import { formatPercent, formatThreshold } from '../core/base/units';

/** Enough for a reader who has never seen the product to judge the figures. */
export function Method({ report: { run, thresholds } }: { report: Report }) {
  const { handlerIdleRatio, isrShrunkShare, backlogGrowthRatio, latencyP99Ms, brokerLossRatio } = thresholds;
  return (
    <>
      <p>
        In a trial, a number of equal-rate producers send messages of one size by a fixed timetable. After a warm-up,
        the cluster is observed. Only acknowledged records count. A trial is <strong>congested</strong> on any of these:
      </p>
      <ul>
        <li>
          Handlers busy: a broker&apos;s request handlers are idle under {formatThreshold(handlerIdleRatio)} of the
          time.
        </li>
        <li>Replicas behind: an in-sync replica set is shrunk over {formatThreshold(isrShrunkShare)} of the time.</li>
        <li>
          Falling behind: a backlog of unsent, unreplicated or unread messages grows by over{' '}
          {formatThreshold(backlogGrowthRatio)} of the offered rate.
        </li>
        {latencyP99Ms !== undefined && (
          <li>Too slow: the p99 latency is over {latencyP99Ms.toLocaleString('en-US')} ms.</li>
        )}
      </ul>
      <p>
        A trial is <strong>inconclusive</strong>, and so neither safe nor congested, if the generator or a quota set the
        pace, other traffic arrived, or metrics were missing.
      </p>
      {run.request.kind === 'search' && (
        <p>
          At each size, the search narrows the bracket between the highest safe and the lowest congested rate to{' '}
          {formatPercent(CLOSED_RATIO - 1)}, and confirms the safe end in a longer trial. That point is{' '}
          <strong>measured</strong> if the cluster itself gave way in a higher trial. Otherwise the limit was{' '}
          <strong>not reached</strong>, and is at least that rate. The boundary joins the points. The headroom line lies
          at {formatThreshold(headroomRatio(thresholds))} of it, which leaves room to lose{' '}
          {formatThreshold(brokerLossRatio)} of the brokers.
        </p>
      )}
      <p>
        The figures hold for this workload on these brokers. Rates are per broker and as brokers count them, with record
        framing and after compression. MB is 1,000,000 bytes. The thresholds are those in force when this report was
        made.
      </p>
    </>
  );
}
