import { Combobox } from '@grafana/ui';
import { useRunner } from '../../api/polling';
import { useSteadyOptions } from '../../components/use-steady-options';
import { goTo, links } from '../../navigation/links';
import { useQueryParams } from '../../navigation/use-query-params';

/** How one looks at any cluster. The rest of the address, such as the brokers to lose, is about this one. */
const VIEW_KEYS = ['from', 'to', 'timezone', 'tab', 'scope', 'unit', 'axis', 'hours', 'restart'];

/** Another cluster opens with the same time range, tab and scales, so that two can be compared. */
export function ClusterSwitch({ name }: { name: string }) {
  const clusters = useRunner('clusters', {}, { pollSeconds: 60 }).answer?.value.clusters;
  const kept = Object.fromEntries([...useQueryParams()].filter(([key]) => VIEW_KEYS.includes(key)));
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
