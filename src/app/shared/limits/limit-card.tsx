import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Badge, Stack, Text, useStyles2 } from '@grafana/ui';
import { describeEvent } from '../../../core/api/event-words';
import type { LimitRow } from '../../../core/api/run-replies';
import { counted } from '../../../core/base/words';
import { whyImplausible } from '../../../core/capacity/plausibility';
import { describeWorkload } from '../../../core/capacity/workload';
import { Facts } from '../../components/facts';
import { Section } from '../../components/section';
import { formatTime } from '../runs/words';
import { LimitActions } from './limit-actions';
import { factsOfLimit, LimitNotes, ProvisionalBadge } from './limit-figures';

export function LimitCard({ row, inTouch }: { row: LimitRow; inTouch: boolean }) {
  const { id, cluster, limit, active, pendingReason, usedBy, events } = row;
  const implausibility = whyImplausible(limit);
  const badges = (
    <Stack wrap="wrap" justifyContent="flex-end" alignItems="center" shrink={0}>
      <ProvisionalBadge limit={limit} />
      {implausibility && <Badge color="red" icon="exclamation-triangle" text="Implausible" />}
      {pendingReason && <Badge color="orange" icon="clock-nine" text="Pending" />}
      {active && inTouch ? (
        <Badge color="green" icon="check" text="Active" />
      ) : (
        <Text color="secondary" variant="bodySmall">
          {active ? 'Last seen active' : 'Not active'}
        </Text>
      )}
    </Stack>
  );
  return (
    <Section title={`Limit ${id} of ${cluster}, per broker`} badge={badges}>
      <div className={useStyles2(getStyles)}>
        <Facts facts={factsOfLimit(limit)} />
        <Facts
          facts={[
            ['In use for', usedBy.join(', ')],
            [
              'Measured',
              limit.measuredAt &&
                `${formatTime(limit.measuredAt)}, on ${counted(limit.brokerCount, 'broker')}${limit.profile ? `, ${limit.profile} profile` : ''}`,
            ],
            ['Workload', limit.workload && describeWorkload(limit.workload)],
            // Exports change nothing, and stay in the record. A pending limit's reason has a line of its own.
            ...events
              .filter(({ action }) => action !== 'export' && !(action === 'hold' && pendingReason))
              .slice(0, 3)
              .map((event): [string, string] => [formatTime(event.at), describeEvent(event)]),
          ]}
        />
      </div>
      {pendingReason && (
        <Text element="p">{`${pendingReason} Until it is activated or dismissed, OK and a yes must hold under it too.`}</Text>
      )}
      {implausibility && <Text element="p">{`Nothing is judged by it. ${implausibility}`}</Text>}
      <LimitNotes limit={limit} />
      <LimitActions row={row} />
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    alignItems: 'start',
    gap: theme.spacing(1.5, 4),
    '@container (min-width: 760px)': { gridTemplateColumns: 'repeat(2, minmax(0, 1fr))' },
  });
