import { Button } from '@grafana/ui';
import type { ComponentProps } from 'react';
import type { Role } from '../../core/api/roles';
import { userIs } from '../grafana/user';

/** Null if the user has the role. */
export function roleRefusal(least: Role): string | null {
  return userIs(least) ? null : `This needs the ${least} role in Grafana.`;
}

/** Without the role it is disabled and says why. It can still be focused, so the keyboard reaches the reason too. */
export function RoleButton({ least, ...props }: ComponentProps<typeof Button> & { least: Role }) {
  const refusal = roleRefusal(least);
  return refusal ? <Button {...props} type="button" disabled tooltip={refusal} /> : <Button {...props} />;
}
