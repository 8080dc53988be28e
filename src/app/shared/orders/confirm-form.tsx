import { Field, Input, Stack } from '@grafana/ui';
import { type ReactNode, useId } from 'react';
import { useForm } from 'react-hook-form';

interface Props {
  cluster: string;
  /** Nothing is submitted while this is true. */
  isHeld: boolean;
  onConfirm(): void;
  /** The buttons. */
  children: ReactNode;
}

/** Asks for the cluster's name, so that nobody loads one by a slip of the mouse. */
export function ConfirmForm({ cluster, isHeld, onConfirm, children }: Props) {
  const id = useId();
  const { register, handleSubmit, formState } = useForm({ defaultValues: { typed: '' } });
  const error = formState.errors.typed?.message;
  const validate = (typed: string) => typed.trim() === cluster.trim() || 'Type the name exactly as it stands above.';
  return (
    <form noValidate onSubmit={handleSubmit(() => isHeld || onConfirm())} style={{ overflowWrap: 'anywhere' }}>
      <Field label={`Type “${cluster}” to confirm`} invalid={error !== undefined} error={error}>
        <Input
          id={id}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          {...register('typed', { validate })}
        />
      </Field>
      <Stack wrap="wrap">{children}</Stack>
    </form>
  );
}
