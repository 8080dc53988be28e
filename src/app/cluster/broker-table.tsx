import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Badge, Icon, InteractiveTable, Text, useStyles2, type Column } from '@grafana/ui';
import { useMemo, type ReactNode } from 'react';
import { formatRatio } from '../../core/limit/ratio';
import { formatBytesPerSecond, formatCount, formatPercent } from '../../core/units';
import type { BrokerStatus, ClusterStatus, Presence } from '../../core/watch/status';
import type { Freshness } from '../api/freshness';
import { Section } from '../components/section';
import type { Look } from '../components/states';

const PRESENCE_LOOKS: Record<Presence, Look> = {
  up: { word: 'Up', icon: 'check', tone: 'success' },
  'catching-up': { word: 'Catching up', icon: 'sync', tone: 'warning' },
  down: { word: 'Down', icon: 'times-circle', tone: 'error' },
  'metrics-missing': { word: 'Metrics missing', icon: 'question-circle', tone: 'warning' },
};

function known<T>(value: T | null, format: (value: T) => string): ReactNode {
  return value === null ? <Text color="secondary">unknown</Text> : format(value);
}

function column(header: string, cell: (broker: BrokerStatus) => ReactNode): Column<BrokerStatus> {
  return { id: header, header, cell: ({ row }) => cell(row.original) };
}

function columnsOf(current: boolean): Array<Column<BrokerStatus>> {
  return [
    column('Broker', ({ name }) => name),
    column('Presence', ({ presence }) => {
      const { word, icon, tone } = PRESENCE_LOOKS[presence];
      return (
        <Text color={current && tone !== 'neutral' ? tone : 'secondary'}>
          <Icon name={icon} /> {word}
        </Text>
      );
    }),
    column('Utilization', ({ utilization }) => known(utilization, ({ binding }) => formatRatio(binding))),
    column('Messages/s', (broker) => known(broker.messagesPerSecond, formatCount)),
    column('Bytes in', (broker) => known(broker.bytesPerSecond, formatBytesPerSecond)),
    column('Handlers idle', (broker) => known(broker.handlerIdleRatio, formatPercent)),
    column('Under-replicated', (broker) => known(broker.underReplicatedPartitions, String)),
  ];
}

export function BrokerTable({ status, freshness: { live, current } }: { status: ClusterStatus; freshness: Freshness }) {
  const styles = useStyles2(getStyles, live);
  const columns = useMemo(() => columnsOf(current), [current]);
  return (
    <Section title="Brokers" badge={!live && <Badge color="darkgrey" icon="history" text="Not live" />}>
      <InteractiveTable className={styles} columns={columns} data={status.brokers} getRowId={({ name }) => name} />
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2, live: boolean) =>
  css({
    whiteSpace: 'nowrap',
    'td + td': { fontVariantNumeric: 'tabular-nums' },
    color: live ? undefined : theme.colors.text.secondary,
  });
