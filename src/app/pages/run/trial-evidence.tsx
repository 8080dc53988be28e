import { Stack, Text } from '@grafana/ui';
import { factsOfTrial } from '../../../core/testing/trial-words';
import type { Trial } from '../../../core/testing/trial/trial';
import { Facts } from '../../components/facts';
import { inPageWords } from '../../shared/orders/labels';
import { formatTime } from '../../shared/runs/words';

export function TrialEvidence({ trial }: { trial: Trial }) {
  return (
    <Stack direction="column" gap={1}>
      {trial.findings.map(({ message }, index) => (
        <Text key={index} element="p">
          {inPageWords(message)}
        </Text>
      ))}
      <Stack wrap="wrap" columnGap={6} rowGap={0.5} alignItems="flex-start">
        {factsOfTrial(trial, formatTime).map((facts, index) => (
          <Facts key={index} facts={facts} />
        ))}
      </Stack>
    </Stack>
  );
}
