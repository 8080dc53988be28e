import { LinkButton, Stack } from '@grafana/ui';
import { freshnessOf } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Notice } from '../../components/notice';
import { Page } from '../../components/page';
import { links } from '../../navigation/links';
import { ClusterSwitch } from './cluster-switch';
import { ClusterView } from './cluster-view';
import { useTimeChoice } from './history/time-choice';
import { TimePicker } from './history/time-picker';
import { useHistory } from './history/use-history';

export function ClusterPage({ name }: { name: string }) {
  const time = useTimeChoice();
  const polled = useRunner('cluster', { cluster: name });
  const history = useHistory(name, time);
  const notFound = (
    <Empty
      title={`The runner has no cluster named "${name}"`}
      button={<LinkButton href={links.clusters()}>See all clusters</LinkButton>}
    />
  );
  const actions = (
    <Stack wrap="wrap">
      <ClusterSwitch name={name} />
      <TimePicker choice={time} />
    </Stack>
  );
  return (
    <Page title={name} actions={actions}>
      {time.isUnreadable && (
        <Notice severity="warning" title="The address has no valid time range, so this is the last hour" />
      )}
      <Loaded polled={polled} notFound={notFound}>
        {(cluster, contact) => (
          <ClusterView cluster={cluster} freshness={freshnessOf(cluster, contact)} history={history} time={time} />
        )}
      </Loaded>
    </Page>
  );
}
