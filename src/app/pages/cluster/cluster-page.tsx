import { Alert, Button, Combobox, LinkButton, Stack } from '@grafana/ui';
import { useMemo } from 'react';
import { freshnessOf } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { goTo, links } from '../../navigation/links';
import { useQueryParams } from '../../navigation/use-query-params';
import { ClusterView } from './cluster-view';
import { resolveTime, TimePicker, useTimeChoice } from './history/time-picker';
import { useHistory } from './history/use-history';

/** Another cluster opens with the same time range and scales, so that two can be compared. */
function ClusterPicker({ name }: { name: string }) {
  const clusters = useRunner('clusters', {}, { pollSeconds: 60 }).answer?.value.clusters;
  const { cluster: _named, ...kept } = Object.fromEntries(useQueryParams());
  const options = useMemo(
    () =>
      clusters
        ?.map((each) => each.name)
        .sort()
        .map((value) => ({ value, label: value })),
    [clusters],
  );
  return (
    options &&
    options.length > 1 && (
      <>
        <span id="cluster-picker-label" hidden>
          Cluster
        </span>
        <Combobox
          aria-labelledby="cluster-picker-label"
          width={24}
          options={options}
          value={name}
          onChange={({ value }) => value !== name && goTo(links.cluster(value, kept))}
        />
      </>
    )
  );
}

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
  const replay = () => {
    const { from, to } = resolveTime(time);
    goTo(links.newTest({ replay: name, start: from.toISOString(), end: to.toISOString() }));
  };
  const actions = (
    <Stack wrap="wrap">
      <ClusterPicker name={name} />
      <TimePicker choice={time} />
      <Button
        variant="secondary"
        icon="history"
        tooltip="Send this period's traffic to a test cluster"
        onClick={replay}
      >
        Replay
      </Button>
    </Stack>
  );
  return (
    <Page title={name} actions={actions}>
      {time.isUnreadable && (
        <Alert
          severity="warning"
          title="The address has no valid time range, so this is the last hour"
          bottomSpacing={0}
        />
      )}
      <Loaded polled={polled} notFound={notFound}>
        {(cluster, contact) => (
          <ClusterView cluster={cluster} freshness={freshnessOf(cluster, contact)} history={history} time={time} />
        )}
      </Loaded>
    </Page>
  );
}
