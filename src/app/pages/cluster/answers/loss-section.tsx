import { Button, Checkbox, Stack, Text } from '@grafana/ui';
import { useState } from 'react';
import type { ClusterDetail } from '../../../../core/api/cluster-replies';
import type { LossAnswer } from '../../../../core/cluster/loss/answer';
import { nameOf } from '../../../../core/cluster/model/model';
import { listNames } from '../../../../core/base/words';
import { spokenName } from '../../../../core/capacity/use-words';
import { useRunner } from '../../../api/polling';
import { Assumptions, Sentences } from '../../../components/assumptions';
import { Section } from '../../../components/section';
import { Verdict } from '../../../components/verdict';
import { setQueryParams, useQueryParams } from '../../../navigation/use-query-params';
import { Answered } from './answered';
import { lookOfLoss, LossTable } from './loss-table';
import { ReplacementText } from './replacement-text';

/** Slower than the page, because each answer asks Kafka for every topic's metadata. */
const POLL_SECONDS = 10;

/** More are folded away, so that the keyboard need not pass them all. */
const MOST_UNFOLDED = 12;

const choose = (keys: string[]) => setQueryParams({ lose: keys.join(','), tab: 'brokers' }, 'replace');

const nameOfListed = ({ metrics, ...broker }: LossAnswer['brokers'][number]) =>
  nameOf({ ...broker, metrics: metrics ? [metrics] : [] });

function BrokerChoice({ brokers, chosen }: { brokers: LossAnswer['brokers']; chosen: string[] }) {
  const [isOpen, setIsOpen] = useState(false);
  if (!isOpen && brokers.length > MOST_UNFOLDED) {
    return (
      <div>
        <Button size="sm" variant="secondary" onClick={() => setIsOpen(true)}>
          Choose brokers to lose
        </Button>
      </div>
    );
  }
  return (
    <div role="group" aria-label="Brokers to lose">
      <Stack wrap="wrap" columnGap={2} rowGap={1} alignItems="center">
        <Text color="secondary">Try losing:</Text>
        {brokers.map((broker, index) => (
          <Checkbox
            key={broker.key}
            autoFocus={index === 0 && isOpen}
            label={nameOfListed(broker) + (broker.rack ? ` (${broker.rack})` : '')}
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

function Answer({ answer, cluster, isCurrent }: { answer: LossAnswer; cluster: ClusterDetail; isCurrent: boolean }) {
  const [asked] = answer.outcomes;
  return (
    asked && (
      <>
        <Verdict look={lookOfLoss(asked)} muted={!isCurrent}>
          {asked.lost.length > 0 &&
            `${asked.scenario === 'chosen' ? 'Without' : 'At worst, without'} ${listNames(asked.lostShownNames)}: `}
          {asked.summary}
        </Verdict>
        <Sentences label="Further objections" sentences={asked.objections.slice(1).map(({ message }) => message)} />
        <LossTable answer={answer} cluster={cluster} isCurrent={isCurrent} />
        {asked.scenario === 'chosen' &&
          answer.replacements.map((each) => <ReplacementText key={each.broker} replacement={each} />)}
        <Assumptions assumptions={answer.assumptions} />
      </>
    )
  );
}

interface Props {
  cluster: ClusterDetail;
  live: boolean;
}

function ChosenAnswer({ cluster, live, brokers }: Props & { brokers: string }) {
  const polled = useRunner('canLose', { cluster: cluster.name, brokers }, { pollSeconds: POLL_SECONDS });
  return (
    <Answered polled={polled}>
      {({ outcomes, replacements }, inTouch) => {
        const answer = { ...cluster.loss, replacements, outcomes: [...outcomes.slice(0, 1), ...cluster.loss.outcomes] };
        return <Answer answer={answer} cluster={cluster} isCurrent={inTouch && live} />;
      }}
    </Answered>
  );
}

/** The scenarios come with the cluster's state, so they cannot disagree with it. Only a choice, `?lose=2,5`, is asked for. */
export function LossSection({ cluster, live }: Props) {
  const brokers = useQueryParams().get('lose');
  const listed = cluster.loss.brokers;
  const chosen = brokers ? brokers.split(',') : [];
  // The title is the question that is answered, so that a yes to one broker is never read as a yes to any.
  const names = chosen.map((key) => {
    const broker = listed.find((each) => each.key === key);
    return broker ? nameOfListed(broker) : spokenName(key);
  });
  const clear = brokers && (
    <Button size="sm" variant="secondary" onClick={() => choose([])}>
      Clear the choice
    </Button>
  );
  return (
    <Section title={`Can it lose ${listNames(names) || 'a broker'} now?`} badge={clear}>
      {listed.length > 1 && <BrokerChoice brokers={listed} chosen={chosen} />}
      {brokers ? (
        <ChosenAnswer {...{ cluster, live, brokers }} />
      ) : (
        <Answer answer={cluster.loss} cluster={cluster} isCurrent={live} />
      )}
    </Section>
  );
}
