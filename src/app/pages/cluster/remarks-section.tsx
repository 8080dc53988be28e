import { Text } from '@grafana/ui';
import { formatSeconds } from '../../../core/base/units';
import type { ClusterStatus } from '../../../core/cluster/status';
import { Section } from '../../components/section';

/** Under this share of the window, a verdict on congestion rests on notably less than it should. */
const FULL_WINDOW_SHARE = 0.5;

/** What leaves the state alone, kept apart so that it does not bury the problems that set it. */
export function RemarksSection({ status: { problems, window } }: { status: ClusterStatus }) {
  // A pending limit and an estimate have sections of their own.
  const remarks = problems
    .filter(({ state, code }) => state === null && code !== 'limit-pending' && code !== 'limit-estimated')
    .map(({ message }) => message);
  if (window && window.observedSeconds > 0 && window.observedSeconds < window.seconds * FULL_WINDOW_SHARE) {
    remarks.unshift(
      `The metrics cover only ${formatSeconds(window.observedSeconds)} of the ${formatSeconds(window.seconds)} that congestion is judged over.`,
    );
  }
  return (
    remarks.length > 0 && (
      <Section title="Blind spots and remarks">
        {remarks.map((remark, index) => (
          <Text key={index} element="p" color="secondary" variant="bodySmall">
            {remark}
          </Text>
        ))}
      </Section>
    )
  );
}
