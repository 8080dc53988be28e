import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, useStyles2 } from '@grafana/ui';
import { useState } from 'react';
import { FormProvider, useWatch } from 'react-hook-form';
import type { Clusters } from '../../../core/api/cluster-replies';
import { ClusterPicker, sortChoices } from '../../components/cluster-picker';
import { useRoleRefusal } from '../../components/role-button';
import { Section } from '../../components/section';
import { setQueryParams, usePinnedParam } from '../../navigation/use-query-params';
import { type Draft, draftOf, type Template } from './draft';
import { Launch } from './launch';
import { findBlocker } from './blocker';
import { OrderFields } from './order-fields';
import { readDraft } from './read-draft';
import { useCurve } from './use-curve';
import { useDraftForm } from './use-draft';

interface Props {
  fleet: Clusters;
  /** From the address. */
  asked: string | undefined;
  /** What the form starts from, in place of the defaults. */
  template?: Template;
  filledIn?: Partial<Draft>;
  inTouch: boolean;
}

export function TestForm({ fleet, asked, template, filledIn, inTouch }: Props) {
  const styles = useStyles2(getStyles);
  const form = useDraftForm({ ...draftOf(template), ...filledIn });
  const draft = useWatch({ control: form.control }) as Draft;
  const roleRefusal = useRoleRefusal('Editor');
  const [file, onFile] = useState<File>();
  const earlier = template?.kind === 'replay' ? template.curve : undefined;
  const { order, mistakes } = readDraft(draft, useCurve(draft, file, earlier));

  const clusters = sortChoices(
    fleet.clusters.map(({ name, loadRefusal }) => ({ name, remark: loadRefusal ? 'May not be loaded' : undefined })),
  );
  const offered = clusters.filter(({ remark }) => !remark);
  // Of several that may be loaded, none is chosen for the user.
  const cluster = asked ?? (offered.length <= 1 ? clusters[0]?.name : undefined);
  usePinnedParam('cluster', cluster);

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
          blocker={findBlocker(cluster, fleet, mistakes, inTouch, roleRefusal)}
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
