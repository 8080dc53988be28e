import { Badge, RadioButtonGroup, Text } from '@grafana/ui';
import { useState } from 'react';
import { CostChart } from '../../../../charts/cost/cost-chart';
import type { EstimateReply } from '../../../../core/api/estimate-reply';
import { factsOfEstimate } from '../../../../core/capacity/estimate-words';
import { RESOURCES } from '../../../../core/capacity/resources';
import { useRunner } from '../../../api/polling';
import { Facts } from '../../../components/facts';
import { Section } from '../../../components/section';
import { formatTime } from '../../../shared/runs/words';
import { Answered } from './answered';

/** The runner renews it once an hour. */
const POLL_SECONDS = 60;

function Evidence({ estimate, live }: { estimate: EstimateReply; live: boolean }) {
  const costs = estimate.evidence.costs.filter(({ points, curve }) => points.length + curve.length > 0);
  const [chosen, choose] = useState(estimate.binding);
  const cost = costs.find(({ resource }) => resource === chosen) ?? costs[0];
  const options = costs.map(({ resource }) => ({ value: resource, label: RESOURCES[resource].label }));
  return (
    <>
      {cost && (
        <>
          <div style={{ overflowX: 'auto' }}>
            <RadioButtonGroup
              aria-label="Resource"
              size="sm"
              options={options}
              value={cost.resource}
              onChange={choose}
            />
          </div>
          <CostChart cost={cost} figures={estimate.bytesPerSecond} live={live} />
        </>
      )}
      <Facts facts={factsOfEstimate(estimate, formatTime)} />
    </>
  );
}

function EstimateView({ estimate, live }: { estimate: EstimateReply; live: boolean }) {
  const { summary, problems, comparison, evidence } = estimate;
  const shown = evidence.from !== null && <Evidence estimate={estimate} live={live} />;
  return (
    <>
      {comparison?.contradictions.map(({ code, message }) => (
        <Text key={code} color={live ? 'warning' : 'secondary'}>
          {message}
        </Text>
      ))}
      <Text color={live && shown ? 'primary' : 'secondary'}>{summary}</Text>
      {problems
        .filter(({ message }) => message !== summary)
        .map(({ message }) => (
          <Text key={message} color="secondary" variant="bodySmall">
            {message}
          </Text>
        ))}
      {/* A limit comes first, so beside one the evidence is folded away. */}
      {comparison && shown ? (
        <details>
          <summary>Evidence</summary>
          {shown}
        </details>
      ) : (
        shown
      )}
    </>
  );
}

export function EstimateSection({ cluster }: { cluster: string }) {
  const polled = useRunner('estimate', { cluster }, { pollSeconds: POLL_SECONDS });
  const isBrief = !polled.answer?.value.evidence.from;
  return (
    <Section
      title="What has its traffic shown?"
      badge={!isBrief && <Badge text="Estimate" color="blue" />}
      line={isBrief}
    >
      <Answered polled={polled}>{(estimate, live) => <EstimateView estimate={estimate} live={live} />}</Answered>
    </Section>
  );
}
