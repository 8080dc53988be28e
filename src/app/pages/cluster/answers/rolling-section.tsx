import { RadioButtonGroup, Text } from '@grafana/ui';
import { LookLabel } from '../../../../charts/status/look-label';
import type { ClusterDetail } from '../../../../core/api/cluster-replies';
import { describeRatio } from '../../../../core/capacity/ratio';
import { gateCommand, type RollingAnswer } from '../../../../core/cluster/loss/rolling-answer';
import { callRunner } from '../../../api/call-runner';
import { usePolled } from '../../../api/polling';
import { Assumptions } from '../../../components/assumptions';
import { DataTable, known } from '../../../components/data-table';
import { Section } from '../../../components/section';
import { Verdict } from '../../../components/verdict';
import { setQueryParams, useQueryParams } from '../../../navigation/use-query-params';
import { useZoneName } from '../history/time-choice';
import { Answered } from './answered';
import { lookOfLoss } from './loss-table';
import { verdictsOf } from './safe-hours-section';

/** Each answer asks Kafka for every topic's metadata, and tries many losses. */
const POLL_SECONDS = 30;

const TIMES = [
  { value: 'now', label: 'Now' },
  { value: 'peak', label: "At the week's peak" },
];

function StepTable({ steps, live }: Pick<RollingAnswer, 'steps'> & { live: boolean }) {
  return (
    <DataTable
      label="Steps of the restart"
      rows={steps}
      foldsAs="steps"
      keyOf={({ brokers }) => brokers.join()}
      columns={[
        { header: 'Restart', leads: true, cell: (step) => `${steps.indexOf(step) + 1}. ${step.names.join(', ')}` },
        { header: 'Ids', width: '14%', cell: ({ brokers }) => brokers.join() },
        { header: 'Rack', width: '10%', cell: ({ racks }) => racks.join(', ') || 'none' },
        { header: 'Controller', width: '10%', cell: ({ controller }) => controller ?? 'no' },
        { header: 'Fullest survivor', cell: ({ fullest }) => known(fullest, describeRatio) },
        { header: 'Answer', width: '18%', cell: (step) => <LookLabel look={lookOfLoss(step)} muted={!live} /> },
      ]}
    />
  );
}

export function RollingSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const at = useQueryParams().get('restart') === 'peak' ? 'peak' : undefined;
  const question = { cluster: cluster.name, at, timeZone: useZoneName() };
  const polled = usePolled(['rolling', question, verdictsOf(cluster)], () => callRunner('rolling', question), {
    pollSeconds: POLL_SECONDS,
  });
  const controls = (
    <RadioButtonGroup
      aria-label="When"
      size="sm"
      options={TIMES}
      value={at ?? 'now'}
      onChange={(restart) => setQueryParams({ restart }, 'replace')}
    />
  );
  return (
    <Section title="Rolling restart" badge={controls}>
      <Answered polled={polled}>
        {({ verdict, summary, steps, until, assumptions }, inTouch) => (
          <>
            <Verdict look={lookOfLoss({ verdict, capacity: verdict })} muted={!inTouch || !live}>
              {summary} {until?.summary}
            </Verdict>
            {steps[0] && (
              <>
                <StepTable steps={steps} live={inTouch && live} />
                <Text color="secondary">
                  Before each step, wait for its yes. For the first:{' '}
                  <code style={{ whiteSpace: 'normal' }}>{gateCommand(cluster.name, steps[0])}</code>
                </Text>
                <Assumptions assumptions={assumptions} />
              </>
            )}
          </>
        )}
      </Answered>
    </Section>
  );
}
