import { css } from '@emotion/css';
import { Checkbox, Combobox, Field, Input, RadioButtonGroup, TextArea } from '@grafana/ui';
import { useId } from 'react';
import { useController } from 'react-hook-form';
import { useSteadyOptions } from '../../components/use-steady-options';
import { LABELS } from '../../shared/orders/labels';
import type { Draft, SwitchName, TextName } from './draft';

const WRAPPING = css({ flexWrap: 'wrap' });

interface TextProps {
  name: TextName;
  description: string;
  placeholder?: string;
  multiline?: boolean;
}

export function TextField({ name, description, placeholder, multiline }: TextProps) {
  const { field, fieldState } = useController<Draft, TextName>({ name });
  const { error, invalid } = fieldState;
  const id = useId();
  const props = { ...field, id, placeholder, autoComplete: 'off', spellCheck: false, 'aria-invalid': invalid };
  return (
    <Field noMargin label={LABELS[name]} description={description} invalid={invalid} error={error?.message}>
      {multiline ? <TextArea {...props} rows={2} /> : <Input {...props} />}
    </Field>
  );
}

interface ChoiceProps {
  name: TextName;
  /** The meaning of the chosen one is shown. */
  choices: Record<string, { label: string; meaning: string }>;
}

export function ChoiceField({ name, choices }: ChoiceProps) {
  const { field, fieldState } = useController<Draft, TextName>({ name });
  const { value, onChange } = field;
  const options = Object.entries(choices).map(([choice, { label }]) => ({ value: choice, label }));
  return (
    <Field
      noMargin
      label={LABELS[name]}
      description={choices[value]?.meaning}
      invalid={fieldState.invalid}
      error={fieldState.error?.message}
    >
      <RadioButtonGroup
        className={WRAPPING}
        aria-label={LABELS[name]}
        options={options}
        value={value}
        onChange={onChange}
      />
    </Field>
  );
}

/** For more choices than fit side by side. `choices` gives each one's label. */
export function SelectField({ name, choices }: { name: TextName; choices: Record<string, string> }) {
  const { field } = useController<Draft, TextName>({ name });
  const id = useId();
  const options = useSteadyOptions(Object.entries(choices).map(([value, label]) => ({ value, label })));
  return (
    <Field noMargin label={LABELS[name]}>
      <Combobox
        {...{ id, options, isClearable: true, placeholder: 'None' }}
        value={field.value || null}
        onChange={(option: { value: string } | null) => field.onChange(option?.value ?? '')}
      />
    </Field>
  );
}

export function SwitchField({ name, description }: { name: SwitchName; description: string }) {
  const { field } = useController<Draft, SwitchName>({ name });
  return (
    <div>
      <Checkbox {...field} label={LABELS[name]} description={description} />
    </div>
  );
}
