import { Stack } from '@grafana/ui';
import type { ReactNode } from 'react';
import type { FailureKind, RequestFailure } from '../api/failure';
import { userIs } from '../grafana/user';
import { AppLink } from '../navigation/app-link';
import { links } from '../navigation/links';
import { Notice } from './notice';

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

export const MAY_NOT_SEE = 'You may not see this';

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
    <Notice severity="error" title={title ?? FAILURE_TITLES[kind]}>
      <Stack direction="column" gap={0.5}>
        <div>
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
    </Notice>
  );
}
