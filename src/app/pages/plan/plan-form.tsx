import { css } from '@emotion/css';
import { Field, Input, RadioButtonGroup, Stack } from '@grafana/ui';
import { useId, useState } from 'react';
import { ClusterPicker, type ClusterChoice } from '../../components/cluster-picker';
import { FieldGrid } from '../../components/field-grid';
import { Fold } from '../../components/fold';
import { Section } from '../../components/section';
import { presentQuery, setQueryParams, useQueryParams } from '../../navigation/use-query-params';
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
  const text = presentQuery().get(key) ?? '';
  // Half a word is no mistake yet.
  const [typed, setTyped] = useState<string | null>(null);
  const invalid = typed !== text && mistake !== undefined;
  return (
    <Field noMargin {...{ label, description, invalid }} error={mistake}>
      <Input
        {...{ id, placeholder }}
        value={text}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={invalid}
        onChange={({ currentTarget: { value } }) => {
          setQueryParams({ [key]: value }, 'replace');
          setTyped(value);
        }}
        onBlur={() => setTyped(null)}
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
  const [isOpen, setIsOpen] = useState(false);
  if (!isOpen && rare!.some(({ key }) => query.has(key))) {
    setIsOpen(true);
  }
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
          open={isOpen}
        >
          {gridOf(rare)}
        </Fold>
      </Stack>
    </Section>
  );
}
