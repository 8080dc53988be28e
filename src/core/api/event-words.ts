import type { AuditEvent } from './run-replies';

export const DONE: Record<AuditEvent['action'], string> = {
  start: 'Started',
  stop: 'Stopped',
  resume: 'Resumed',
  activate: 'Activated',
  hold: 'Held back',
  dismiss: 'Dismissed',
  accept: 'Accepted',
  import: 'Imported',
  export: 'Exported',
  skip: 'Skipped a retest',
};

/** Where it is plain what it was done to. */
export function describeEvent({ action, by, detail }: AuditEvent): string {
  return `${DONE[action]} by ${by}${detail ? ` (${detail})` : ''}`;
}
