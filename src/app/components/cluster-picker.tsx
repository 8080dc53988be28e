import { Combobox, Field } from '@grafana/ui';
import { useId } from 'react';
import { useSteadyOptions } from './use-steady-options';

export interface ClusterChoice {
  name: string;
  /** Why it is of less use here. */
  remark?: string;
}

/** By name, with those that have a remark last. */
export function sortChoices(clusters: ClusterChoice[]): ClusterChoice[] {
  return clusters.toSorted((a, b) => Number(!b.remark) - Number(!a.remark) || a.name.localeCompare(b.name));
}

interface Props {
  clusters: ClusterChoice[];
  value: string | undefined;
  /** What no choice means, such as "All clusters". Without it, a choice cannot be cleared. */
  whenEmpty?: string;
  onChange(name: string | undefined): void;
}

export function ClusterPicker({ clusters, value, whenEmpty, onChange }: Props) {
  const id = useId();
  const options = useSteadyOptions(
    clusters.map(({ name, remark }) => ({ value: name, label: name, description: remark })),
  );
  const props = {
    id,
    options,
    value: value ?? null,
    placeholder: whenEmpty ?? 'Choose a cluster',
    onChange: (option: { value: string } | null) => onChange(option?.value),
  };
  return (
    <Field noMargin label="Cluster">
      {whenEmpty ? <Combobox {...props} isClearable /> : <Combobox {...props} />}
    </Field>
  );
}
