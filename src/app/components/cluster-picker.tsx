import { Combobox, Field } from '@grafana/ui';
import { useId, useMemo } from 'react';

interface Props {
  clusters: Array<{ name: string; remark?: string }>;
  value: string | undefined;
  /** What no choice means, such as "All clusters". Without it, a choice cannot be cleared. */
  whenEmpty?: string;
  onChange(name: string | undefined): void;
}

export function ClusterPicker({ clusters, value, whenEmpty, onChange }: Props) {
  const id = useId();
  // Each poll brings an equal list, and a new one would move the highlight of an open menu.
  const listed = JSON.stringify(
    clusters.map(({ name, remark }) => ({ value: name, label: name, description: remark })),
  );
  const options = useMemo(() => JSON.parse(listed) as Array<{ value: string }>, [listed]);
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
