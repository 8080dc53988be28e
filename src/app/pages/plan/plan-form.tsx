import { css } from '@emotion/css';
import { Field, Input, RadioButtonGroup, Stack } from '@grafana/ui';
import { useId, useState } from 'react';
import { ClusterPicker, type ClusterChoice } from '../../components/cluster-picker';
import { FieldGrid } from '../../components/field-grid';
import { Fold } from '../../components/fold';
import { Section } from '../../components/section';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { basisIn, fieldsFor, type PlanField } from './fields';

const WRAPPING = css({ flexWrap: 'wrap' });

const BASES = [
  { value: 'peak', label: 'Its peak' },
  { value: 'rate', label: 'Its peak plus a rate' },
  { value: 'total', label: 'A rate alone' },
];

function PlanInput({
  field: { key, label, description, placeholder },
  mistake,
}: {
  field: PlanField;
  mistake?: string;
}) {
  const id = useId();
  const inAddress = useQueryParams().get(key) ?? '';
  // The address follows a keystroke too late to hold the cursor's place, and half a word is no mistake yet.
  const [typing, setTyping] = useState<string | null>(null);
  const invalid = typing === null && mistake !== undefined;
  return (
    <Field noMargin {...{ label, description, invalid }} error={mistake}>
      <Input
        {...{ id, placeholder }}
        value={typing ?? inAddress}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={invalid}
        onChange={({ currentTarget: { value } }) => {
          setTyping(value);
          setQueryParams({ [key]: value }, 'replace');
        }}
        onBlur={() => setTyping(null)}
      />
    </Field>
  );
}

interface Props {
  clusters: ClusterChoice[];
  cluster: string | undefined;
  mistakes: Record<string, string>;
}

export function PlanForm({ clusters, cluster, mistakes }: Props) {
  const query = useQueryParams();
  const basis = basisIn(query);
  const [usual, rare] = [false, true].map((isRare) => fieldsFor(basis).filter((field) => !field.isRare !== isRare));
  // A link's inputs must be in sight, and emptying a field must not fold it away.
  const [startsOpen] = useState(() => rare!.some(({ key }) => query.has(key)));
  const gridOf = (fields: PlanField[] = []) => (
    <FieldGrid>
      {fields.map((field) => (
        <PlanInput key={field.key} field={field} mistake={mistakes[field.key]} />
      ))}
    </FieldGrid>
  );
  return (
    <Section title={basis === 'topic' ? 'Topic' : 'Traffic'}>
      <Stack direction="column" gap={2}>
        {basis !== 'topic' && (
          <>
            <ClusterPicker clusters={clusters} value={cluster} onChange={(name) => setQueryParams({ cluster: name })} />
            <Field noMargin label="Plan for">
              <RadioButtonGroup
                className={WRAPPING}
                aria-label="Plan for"
                options={BASES}
                value={basis}
                onChange={(traffic) => setQueryParams({ traffic }, 'replace')}
              />
            </Field>
          </>
        )}
        {gridOf(usual)}
        <Fold
          title="More"
          hint={basis === 'topic' ? 'History and replicas' : 'History, replicas and hardware'}
          open={startsOpen}
        >
          {gridOf(rare)}
        </Fold>
      </Stack>
    </Section>
  );
}
