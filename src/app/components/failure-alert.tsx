import { Alert, Stack } from '@grafana/ui';
import type { ReactNode } from 'react';
import type { FailureKind, RequestFailure } from '../api/failure';
import { AppLink } from '../navigation/app-link';
import { links } from '../navigation/links';
import { userIs } from '../user';

export const FAILURE_TITLES: Record<FailureKind, string> = {
  offline: 'Grafana cannot be reached',
  unreachable: 'The runner cannot be reached',
  'wrong-address': 'No runner answers at that address',
  'bad-token': 'The runner refused the token',
  forbidden: 'You are not allowed to do this',
  'not-found': 'Not found',
  refused: 'The runner refused',
  'rate-limited': 'Too many requests',
  failed: 'The runner failed',
};

const SETTINGS_MAY_HELP: FailureKind[] = ['unreachable', 'wrong-address', 'bad-token'];

interface Props {
  failure: RequestFailure;
  /** Such as "The test did not start". By default it names the kind of failure. */
  title?: string;
  children?: ReactNode;
}

export function FailureAlert({ failure: { kind, message }, title, children }: Props) {
  const isAboutSettings = SETTINGS_MAY_HELP.includes(kind);
  return (
    <Alert severity="error" title={title ?? FAILURE_TITLES[kind]} bottomSpacing={0} style={{ flexGrow: 0 }}>
      <Stack direction="column" gap={0.5}>
        <div style={{ overflowWrap: 'anywhere' }}>
          {title && (isAboutSettings || kind === 'offline' || kind === 'rate-limited') && `${FAILURE_TITLES[kind]}. `}
          {message}{' '}
          {isAboutSettings &&
            (userIs('Admin') ? (
              <AppLink href={links.configuration()} color="primary">
                Open configuration
              </AppLink>
            ) : (
              'A Grafana Admin can change the settings.'
            ))}
        </div>
        {children}
      </Stack>
    </Alert>
  );
}
