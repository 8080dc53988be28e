import { Alert } from '@grafana/ui';
import type { ComponentProps } from 'react';

/** Grafana's alert, for a stack that has gaps of its own. It neither grows to fill it, nor widens it for a long name. */
export function Notice({ style, ...props }: ComponentProps<typeof Alert>) {
  return <Alert bottomSpacing={0} style={{ flexGrow: 0, overflowWrap: 'anywhere', ...style }} {...props} />;
}
