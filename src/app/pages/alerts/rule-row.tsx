import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { IconButton, Text, useStyles2 } from '@grafana/ui';
import { useState } from 'react';
import { LookLabel } from '../../../charts/status/look-label';
import type { AlertReading, AlertRule } from '../../../core/api/alert-replies';
import { formatSetSeconds } from '../../../core/base/units';
import { ADVICE } from '../../../core/capacity/advice';
import { RESOURCES } from '../../../core/capacity/resources';
import { spokenName } from '../../../core/capacity/use-words';
import { DataTable, type DataColumn } from '../../components/data-table';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { describeThreshold, formatFigure, lookOf, summarize } from './readings';

function clusterLink({ cluster }: AlertReading) {
  return <AppLink href={links.cluster(cluster)}>{cluster}</AppLink>;
}

function columnsOf(rule: AlertRule, current: boolean): Array<DataColumn<AlertReading>> {
  const figures: Array<DataColumn<AlertReading>> = [
    {
      header: 'Value',
      cell: ({ value, threshold }) => (value === null ? 'none' : formatFigure(rule, value, threshold)),
    },
    { header: 'Threshold', cell: (reading) => describeThreshold(rule, reading) || 'none' },
  ];
  return [
    { header: 'Cluster', leads: true, cell: clusterLink },
    { header: 'Condition', cell: (reading) => <LookLabel look={lookOf(rule, reading)} muted={!current} /> },
    ...(rule.comparison ? figures : []),
    ...(rule.readings.some(({ broker }) => broker)
      ? [{ header: 'Broker', cell: ({ broker }: AlertReading) => broker && spokenName(broker) }]
      : []),
    ...(rule.readings.some(({ resource }) => resource)
      ? [{ header: 'Resource', cell: ({ resource }: AlertReading) => resource && RESOURCES[resource].label }]
      : []),
  ];
}

/** A rule in words, with the cluster that is closest to it. It unfolds to the advice and every cluster. */
export function RuleRow({ rule, current }: { rule: AlertRule; current: boolean }) {
  const styles = useStyles2(getStyles);
  const [isOpen, setIsOpen] = useState(false);
  const { name, meaning, advice, holdSeconds, readings } = rule;
  const { reading, others } = summarize(rule);
  const threshold = describeThreshold(rule, reading);
  // To name one cluster would point at it for nothing.
  const isZeroEverywhere = readings.length > 1 && readings.every(({ value, holds }) => value === 0 && !holds);
  const hold = holdSeconds > 0 ? `for ${formatSetSeconds(holdSeconds)}` : 'at once';
  return (
    <div role="group" aria-label={name} className={styles.rule}>
      <div className={styles.toggle}>
        <IconButton
          name={isOpen ? 'angle-down' : 'angle-right'}
          aria-label={`Details of ${name}`}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
      </div>
      <div>
        <LookLabel look={lookOf(rule, reading)} muted={!current} />
      </div>
      <div>
        {meaning}
        <Text element="p" variant="bodySmall" color="secondary">
          {name} · Fires {threshold ? `when ${threshold}` : 'when met'} {hold}
        </Text>
      </div>
      <div>
        {reading && isZeroEverywhere && <Text color="secondary">{formatFigure(rule, 0, null)} on every cluster</Text>}
        {reading && !isZeroEverywhere && (reading.holds || reading.value !== null) && (
          <>
            <Text weight="medium" color={current ? 'primary' : 'secondary'}>
              {reading.value === null ? 'On' : `${formatFigure(rule, reading.value, reading.threshold)} on`}
            </Text>{' '}
            {clusterLink(reading)}
            {reading.broker && `, ${spokenName(reading.broker)}`}
            {reading.resource && ` (${RESOURCES[reading.resource].label})`}
          </>
        )}
        <Text element="p" variant="bodySmall" color="secondary">
          {readings.length === 0 ? 'Only Prometheus can tell' : others}
        </Text>
      </div>
      {isOpen && (
        <div className={styles.details}>
          <Text element="p">
            <Text weight="medium">What to do:</Text> {advice}
          </Text>
          {[...new Set(readings.flatMap(({ holds, resource }) => (holds && resource) || []))].map((resource) => (
            <Text key={resource} element="p">
              <Text weight="medium">{RESOURCES[resource].label}:</Text> {ADVICE[resource]}
            </Text>
          ))}
          {readings.length > 0 && (
            <DataTable
              label={`${name} by cluster`}
              columns={columnsOf(rule, current)}
              rows={readings}
              keyOf={({ cluster }) => cluster}
            />
          )}
        </div>
      )}
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  rule: css({
    display: 'grid',
    gridTemplateColumns: '20px minmax(0, 1fr)',
    gap: theme.spacing(0.5, 1),
    padding: theme.spacing(1, 0),
    borderTop: `1px solid ${theme.colors.border.weak}`,
    '@container (min-width: 760px)': {
      gridTemplateColumns: '20px 104px minmax(0, 2fr) minmax(0, 1fr)',
      columnGap: theme.spacing(2),
    },
  }),
  toggle: css({ paddingTop: 2, '@container (max-width: 759.9px)': { gridRow: 'span 3' } }),
  details: css({ gridColumn: '2 / -1', padding: theme.spacing(1.5, 2), background: theme.colors.background.secondary }),
});
