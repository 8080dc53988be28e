import { Button, Checkbox, Stack, Text } from '@grafana/ui';
import type { ClusterDetail } from '../../core/api/replies';
import type { LossAnswer } from '../../core/loss/can-lose';
import { nameOf } from '../../core/loss/members';
import { listNames } from '../../core/metrics/blind-spots';
import { useRunner } from '../api/polling';
import { Answered, Assumptions, Sentences, Verdict } from '../components/answer';
import { Section } from '../components/section';
import { setQueryParams, useQueryParams } from '../use-query-params';
import { lookOfLoss, LossTable } from './loss-table';

/** Slower than the page, because each answer reads every topic's metadata. */
const POLL_SECONDS = 10;

const choose = (keys: string[]) => setQueryParams({ lose: keys.join(',') }, 'replace');

function BrokerChoice({ brokers, chosen }: { brokers: LossAnswer['brokers']; chosen: string[] }) {
  return (
    <div role="group" aria-label="Brokers to lose">
      <Stack wrap="wrap" columnGap={2} rowGap={1} alignItems="center">
        <Text color="secondary">Try losing:</Text>
        {brokers.map((broker) => (
          <Checkbox
            key={broker.key}
            label={nameOf(broker) + (broker.rack ? ` (${broker.rack})` : '')}
            value={chosen.includes(broker.key)}
            onChange={({ currentTarget: { checked } }) =>
              choose(checked ? [...chosen, broker.key] : chosen.filter((key) => key !== broker.key))
            }
          />
        ))}
      </Stack>
    </div>
  );
}

/** `?lose=2,5` holds the chosen brokers. */
export function LossSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const brokers = useQueryParams().get('lose') || undefined;
  const chosen = brokers?.split(',') ?? [];
  const polled = useRunner('canLose', { cluster: cluster.name, brokers }, { pollSeconds: POLL_SECONDS });
  // The answer to another choice is never shown for this one. Only its list of brokers stays, and so keeps the focus.
  const latest = useRunner('canLose', { cluster: cluster.name, brokers }, { pollSeconds: false, keepsPrevious: true });
  const listed = latest.answer?.value.brokers ?? [];
  const clear = chosen.length > 0 && (
    <Button size="sm" variant="secondary" onClick={() => choose([])}>
      Clear the choice
    </Button>
  );
  return (
    <Section title="Can it lose a broker now?" badge={clear}>
      {listed.length > 1 && <BrokerChoice brokers={listed} chosen={chosen} />}
      <Answered polled={polled} pollSeconds={POLL_SECONDS}>
        {(answer, inTouch) => {
          const [asked] = answer.outcomes;
          const isCurrent = inTouch && live;
          return (
            asked && (
              <>
                <Verdict look={lookOfLoss(asked)} muted={!isCurrent}>
                  {asked.lost.length > 0 &&
                    `${asked.scenario === 'chosen' ? 'Without' : 'At worst, without'} ${listNames(asked.lost)}: `}
                  {asked.summary}
                </Verdict>
                <Sentences label="Further objections" sentences={asked.objections.slice(1).map((o) => o.message)} />
                <LossTable answer={answer} cluster={cluster} isCurrent={isCurrent} />
                <Assumptions assumptions={answer.assumptions} />
              </>
            )
          );
        }}
      </Answered>
    </Section>
  );
}
