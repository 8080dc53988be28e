import { Stack, Text } from '@grafana/ui';
import { spotOf } from '../../../charts/region/axes';
import { type Mark, describeSpot } from '../../../charts/region/marks';
import { PlaceChart } from '../../../charts/region/place-chart';
import { BYTES_PER_BROKER } from '../../../charts/region/views';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { Look } from '../../../charts/status/looks';
import type { SizingReply } from '../../../core/api/answer-replies';
import type { Limit } from '../../../core/capacity/limit';
import { scaleTraffic } from '../../../core/planning/peaks/peak';
import type { SizingRule } from '../../../core/planning/sizing/count';
import { isImpossible, type Sizing } from '../../../core/planning/sizing/answer';
import { describeCost, describeStorage, nameResource } from '../../../core/planning/sizing/words';
import { formatBytesPerSecond } from '../../../core/base/units';
import { counted } from '../../../core/base/words';
import { Assumptions } from '../../components/assumptions';
import { Facts } from '../../components/facts';
import { Section } from '../../components/section';
import { NOT_ENOUGH_DATA, Verdict } from '../../components/verdict';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { ResourceTable } from './resource-table';

const RULE_LABELS: Record<SizingRule, string> = {
  headroom: 'For the headroom line',
  'one-broker': "For one broker's loss",
  rack: "For a rack's loss",
  replication: 'For replication',
  controllers: 'For the controllers',
};

const IMPOSSIBLE: Look = { word: 'Not possible', icon: 'times-circle', tone: 'error' };
const BROKEN_LIMIT: Look = { word: 'Broken limit', icon: 'exclamation-triangle', tone: 'warning' };

function markOf(kind: Mark['kind'], { traffic }: Sizing, brokers: number): Mark[] {
  const spot = spotOf(scaleTraffic(traffic, 1 / brokers));
  const rate = spot && describeSpot(spot, BYTES_PER_BROKER);
  return spot ? [{ kind, spot, title: `On ${counted(brokers, 'broker')}: ${rate} per broker` }] : [];
}

function PlanChart({ sizing, limit }: { sizing: Sizing; limit: Limit }) {
  const { brokers, currentBrokers, headroomRatio, binding } = sizing;
  const marks = [
    ...(currentBrokers && currentBrokers !== brokers ? markOf('unplanned', sizing, currentBrokers) : []),
    ...markOf('planned', sizing, brokers),
  ];
  return (
    <Section title="The planned point">
      {binding.kind !== 'boundary' && (
        <Text color="warning">
          This chart cannot show {nameResource(binding.kind)}, which binds: there is less room than it suggests.
        </Text>
      )}
      <PlaceChart
        label={`Safe region. ${marks.map(({ title }) => `${title}.`).join(' ')}`}
        {...{ limit, headroomRatio, marks }}
        oneBrokerRatio={sizing.oneBrokerRatio}
      />
    </Section>
  );
}

export function PlanResult({ reply, inTouch }: { reply: SizingReply; inTouch: boolean }) {
  if (reply.brokers === null) {
    const { problem, summary } = reply;
    const lacksHistory = problem.code === 'no-peaks' || problem.code === 'short-history';
    return (
      <Section title="Brokers" badge={!inTouch && <NotLiveBadge />}>
        <Verdict
          look={
            isImpossible(problem) ? IMPOSSIBLE : problem.code === 'limit-unreadable' ? BROKEN_LIMIT : NOT_ENOUGH_DATA
          }
          muted={!inTouch}
        >
          {summary} {lacksHistory && 'Meanwhile, plan for a rate alone.'}
        </Verdict>
        {!lacksHistory && !isImpossible(problem) && problem.code !== 'limit-unreadable' && (
          <div>
            <AppLink href={links.newTest()}>Set up a test</AppLink>
          </div>
        )}
      </Section>
    );
  }
  const { brokers, summary, doubts, needs, limit } = reply;
  return (
    <>
      <Section title="Brokers" badge={!inTouch && <NotLiveBadge />}>
        <Stack direction="column" gap={0.5} role="status">
          <Text element="p" variant="h2" color={inTouch ? 'maxContrast' : 'secondary'}>
            {counted(brokers, 'broker')}
            {reply.basis === 'estimated' && ', by an estimate'}
          </Text>
          <Text element="p">{summary}</Text>
          {doubts.map((doubt) => (
            <Text key={doubt} element="p" color="warning">
              {doubt}
            </Text>
          ))}
        </Stack>
        <Facts
          facts={[
            ['Storage', describeStorage(reply)],
            ['Cost', describeCost(reply)],
            [
              reply.basis === 'estimated' ? 'At the estimated limit' : 'At the limit',
              `${formatBytesPerSecond(reply.limitBytesPerSecond)} a broker`,
            ],
            ['At the headroom line', `${formatBytesPerSecond(reply.lineBytesPerSecond)} a broker`],
            ...needs.map((need): [string, string] => [
              RULE_LABELS[need.rule],
              `${counted(need.brokers, 'broker')}${need.resource ? `, by ${nameResource(need.resource)}` : ''}`,
            ]),
          ]}
        />
        <Assumptions assumptions={reply.assumptions} open />
      </Section>
      <ResourceTable sizing={reply} />
      {limit && <PlanChart sizing={reply} limit={limit} />}
    </>
  );
}
