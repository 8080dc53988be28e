import { RadioButtonGroup, Stack, Text } from '@grafana/ui';
import type { Look } from '../../../../charts/status/looks';
import type { ClusterDetail } from '../../../../core/api/cluster-replies';
import type { SafeHours } from '../../../../core/planning/cycle/safe-hours-answer';
import { callRunner } from '../../../api/call-runner';
import { usePolled } from '../../../api/polling';
import { Assumptions } from '../../../components/assumptions';
import { Section } from '../../../components/section';
import { NOT_ENOUGH_DATA, Verdict } from '../../../components/verdict';
import { setQueryParams, useQueryParams } from '../../../navigation/use-query-params';
import { useZoneName } from '../history/time-choice';
import { Answered } from './answered';
import { WeekGrid } from './week-grid';

const POLL_SECONDS = 60;

const LOSSES = [
  { value: 'broker', label: 'A broker' },
  { value: 'rack', label: 'A rack' },
];
const LENGTHS = ['1', '2', '4', '8'].map((value) => ({ value, label: `For ${value} h` }));

function lookOf({ isOpen, next, hours }: SafeHours): Look {
  if (next) {
    return isOpen
      ? { word: 'Now', icon: 'check-circle', tone: 'success' }
      : { word: 'Later', icon: 'clock-nine', tone: 'warning' };
  }
  return hours.some(({ verdict }) => verdict === 'unknown')
    ? NOT_ENOUGH_DATA
    : { word: 'No window', icon: 'times-circle', tone: 'error' };
}

/** What the page's own answer is now. The hours are asked for again when it changes, and never stand beside another. */
export const verdictsOf = ({ loss }: ClusterDetail) => loss.outcomes.map(({ verdict }) => verdict).join();

function Hours({ cluster, live, isRack, length }: Props & { isRack: boolean; length: string }) {
  const timeZone = useZoneName();
  const scenario = isRack ? 'largest-rack' : 'any-one';
  const question = { cluster: cluster.name, scenario, forSeconds: Number(length) * 3600, timeZone } as const;
  const polled = usePolled(['safeHours', question, verdictsOf(cluster)], () => callRunner('safeHours', question), {
    pollSeconds: POLL_SECONDS,
  });
  return (
    <Answered polled={polled}>
      {(answer, inTouch) => (
        <>
          <Verdict look={lookOf(answer)} muted={!inTouch || !live}>
            {answer.summary} <Text color="secondary">Times are in {answer.timeZone}.</Text>
          </Verdict>
          {answer.hours.some(({ verdict, capacity }) => verdict !== 'unknown' || capacity === 'yes') && (
            <>
              <WeekGrid hours={answer.hours} live={inTouch && live} />
              <Assumptions assumptions={answer.assumptions} />
            </>
          )}
        </>
      )}
    </Answered>
  );
}

interface Props {
  cluster: ClusterDetail;
  live: boolean;
}

export function SafeHoursSection({ cluster, live }: Props) {
  const query = useQueryParams();
  const hasRacks = new Set(cluster.loss.brokers.flatMap(({ rack }) => rack ?? [])).size > 1;
  const isRack = hasRacks && query.get('safe') === 'rack';
  const length = LENGTHS.find(({ value }) => value === query.get('hours'))?.value ?? '1';
  const controls = (
    <Stack wrap="wrap">
      {hasRacks && (
        <RadioButtonGroup
          aria-label="What goes"
          size="sm"
          options={LOSSES}
          value={isRack ? 'rack' : 'broker'}
          onChange={(safe) => setQueryParams({ safe }, 'replace')}
        />
      )}
      <RadioButtonGroup
        aria-label="How long the work takes"
        size="sm"
        options={LENGTHS}
        value={length}
        onChange={(hours) => setQueryParams({ hours }, 'replace')}
      />
    </Stack>
  );
  return (
    <Section title="When is it safe?" badge={controls}>
      <Hours {...{ cluster, live, isRack, length }} />
    </Section>
  );
}
