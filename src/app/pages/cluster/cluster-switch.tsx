import { Combobox } from '@grafana/ui';
import { useRunner } from '../../api/polling';
import { useSteadyOptions } from '../../components/use-steady-options';
import { goTo, links } from '../../navigation/links';
import { useQueryParams } from '../../navigation/use-query-params';

/** Another cluster opens with the same time range and scales, so that two can be compared. */
export function ClusterSwitch({ name }: { name: string }) {
  const clusters = useRunner('clusters', {}, { pollSeconds: 60 }).answer?.value.clusters;
  const { cluster: _named, ...kept } = Object.fromEntries(useQueryParams());
  const names = clusters?.map((each) => each.name).sort() ?? [];
  const options = useSteadyOptions(names.map((value) => ({ value, label: value })));
  return (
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
