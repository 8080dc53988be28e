import { Alert } from '@grafana/ui';
import type { Problem } from '../../core/failure';
import { ConfigurationLink } from '../configuration/configuration-link';

const TITLES: Record<string, string> = {
  unreachable: 'The runner cannot be reached',
  offline: 'Grafana cannot be reached',
  refused: 'Access to the runner was refused',
  'not-found': 'The runner was not found',
};

export function FailureAlert({ failure }: { failure: Problem }) {
  return (
    <Alert severity="error" title={TITLES[failure.code] ?? 'The runner failed'} bottomSpacing={0}>
      <div>{failure.message}</div>
      {failure.code !== 'offline' && <ConfigurationLink small />}
    </Alert>
  );
}
