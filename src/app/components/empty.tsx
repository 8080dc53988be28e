import { EmptyState } from '@grafana/ui';
import type { ReactNode } from 'react';

/** There is nothing to show. `children` says what to do about it. */
export function Empty({ title, button, children }: { title: string; button?: ReactNode; children?: ReactNode }) {
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      <EmptyState variant="call-to-action" hideImage message={title} button={button}>
        {children}
      </EmptyState>
    </div>
  );
}
