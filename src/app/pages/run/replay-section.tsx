import { Text } from '@grafana/ui';
import { ReplayChart } from '../../../charts/time/replay-chart';
import type { ReplayOutcome } from '../../../core/replay/outcome';
import { scaleOf } from '../../../core/replay/plan';
import type { ReplayRequest } from '../../../core/run';
import { Section } from '../../components/section';
import { Assumptions } from '../../components/verdict';

interface Props {
  request: ReplayRequest;
  brokerCount: number;
  outcome: ReplayOutcome;
  isComplete: boolean;
}

export function ReplaySection({ request, brokerCount, outcome, isComplete }: Props) {
  const { steps, stepSeconds, sentence, assumptions } = outcome;
  return (
    <Section title="Replay">
      {/* Once it is complete, the status says this. */}
      {!isComplete && steps.length > 0 && <Text element="p">{sentence}</Text>}
      <ReplayChart
        curve={request.curve}
        perBroker={scaleOf(request, brokerCount) / brokerCount}
        {...{ steps, stepSeconds }}
      />
      <Text color="secondary" variant="bodySmall">
        Per broker. The dashed line is the input, and the solid one what was delivered. ✕ marks congested steps, and ?
        those that could not be judged.
      </Text>
      <Assumptions assumptions={assumptions} />
    </Section>
  );
}
