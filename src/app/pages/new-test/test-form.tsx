import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Alert, Stack, Text, useStyles2 } from '@grafana/ui';
import { type ReactNode, useState } from 'react';
import { FormProvider, type Resolver, useForm, useWatch } from 'react-hook-form';
import type { Clusters } from '../../../core/api/replies';
import type { RunOrder } from '../../../core/api/run-order';
import { ClusterPicker } from '../../components/cluster-picker';
import { roleRefusal } from '../../components/role-button';
import { Section } from '../../components/section';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { setQueryParams } from '../../navigation/use-query-params';
import { type FieldName, LABELS } from '../../shared/orders/labels';
import { Reason } from '../../shared/orders/refusal';
import { type Draft, draftOf, type Mistakes, readDraft } from './draft';
import { Launch } from './launch';
import { OrderFields } from './order-fields';
import { useCurve } from './use-curve';

const listOf = (mistakes: Mistakes) =>
  Object.entries(mistakes).filter((entry): entry is [FieldName, string] => entry[1] !== undefined);

const resolver: Resolver<Draft> = (values) => {
  const errors = listOf(readDraft(values).mistakes).map(([name, message]) => [name, { type: 'validate', message }]);
  return errors.length > 0 ? { values: {}, errors: Object.fromEntries(errors) } : { values, errors: {} };
};

const notice = (title: string, children: ReactNode) => (
  <Alert severity="info" title={title} bottomSpacing={0} style={{ flexGrow: 0 }}>
    {children}
  </Alert>
);

function obstacleOf(name: string | undefined, { clusters, running }: Clusters, mistakes: Mistakes, inTouch: boolean) {
  const cluster = clusters.find((known) => known.name === name);
  const run = running.find((active) => active.cluster === name);
  const lacksRole = roleRefusal('Editor');
  if (!cluster) {
    return (
      <Text color="secondary">
        {name ? `The runner has no cluster “${name}”. ` : ''}Choose a cluster to see the plan.
      </Text>
    );
  }
  if (cluster.loadRefusal) {
    return <Reason severity="warning" title="This cluster may not be loaded" text={cluster.loadRefusal} />;
  }
  if (lacksRole) {
    return notice('You may not start a test', `${lacksRole} Ask a Grafana Admin for it.`);
  }
  if (!inTouch) {
    return <Text color="secondary">A test can start once the runner answers again.</Text>;
  }
  if (run) {
    return notice(
      'This cluster is being tested',
      <>
        It takes one test at a time. Wait for{' '}
        <AppLink href={links.run(run.id)} color="primary">
          the one that {run.startedBy} started
        </AppLink>
        , or stop it.
      </>,
    );
  }
  // Here too, because the field may be folded away.
  const toCorrect = listOf(mistakes).map(([field, message]) => <div key={field}>{`${LABELS[field]}: ${message}`}</div>);
  return toCorrect.length > 0 && notice('Correct this to see the plan', toCorrect);
}

interface Props {
  fleet: Clusters;
  /** From the address. */
  asked: string | undefined;
  /** What the form starts from, in place of the defaults. */
  template?: RunOrder;
  filledIn?: Partial<Draft>;
  inTouch: boolean;
}

export function TestForm({ fleet, asked, template, filledIn, inTouch }: Props) {
  const styles = useStyles2(getStyles);
  const form = useForm<Draft>({ defaultValues: { ...draftOf(template), ...filledIn }, resolver, mode: 'onTouched' });
  const draft = useWatch({ control: form.control }) as Draft;
  const [file, onFile] = useState<File>();
  const earlier = template?.kind === 'replay' ? template.curve : undefined;
  const { order, mistakes } = readDraft(draft, useCurve(draft, file, earlier));

  const clusters = fleet.clusters
    .map(({ name, loadRefusal }) => ({ name, remark: loadRefusal ? 'May not be loaded' : undefined }))
    .sort((a, b) => Number(!b.remark) - Number(!a.remark) || a.name.localeCompare(b.name));
  const offered = clusters.filter(({ remark }) => !remark);
  // Of several that may be loaded, none is chosen for the user.
  const cluster = asked ?? (offered.length <= 1 ? clusters[0]?.name : undefined);

  return (
    <div className={styles}>
      <Section title="Test">
        <Stack direction="column" gap={2}>
          <ClusterPicker
            clusters={clusters}
            value={cluster}
            onChange={(name) => setQueryParams({ cluster: name }, 'replace')}
          />
          <FormProvider {...form}>
            <OrderFields
              launchers={fleet.clusters.find(({ name }) => name === cluster)?.launchers ?? []}
              replay={{ clusters: clusters.map(({ name }) => name), earlier, onFile }}
            />
          </FormProvider>
        </Stack>
      </Section>
      <Section title="Plan">
        <Launch
          key={cluster}
          cluster={cluster ?? ''}
          order={order}
          obstacle={obstacleOf(cluster, fleet, mistakes, inTouch)}
        />
      </Section>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    alignItems: 'start',
    gap: theme.spacing(2),
    maxWidth: 1400,
    '@container (min-width: 860px)': {
      gridTemplateColumns: 'minmax(0, 5fr) minmax(0, 4fr)',
      // Clear of Grafana's top bars.
      '> :last-child': { position: 'sticky', top: theme.spacing(12) },
    },
  });
