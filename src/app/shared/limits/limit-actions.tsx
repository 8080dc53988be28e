import { Button, LinkButton, Modal, Stack, Text } from '@grafana/ui';
import { useState } from 'react';
import type { LimitRow } from '../../../core/api/run-replies';
import { whyImplausible } from '../../../core/capacity/plausibility';
import { awaitsAcceptance } from '../../../core/capacity/utilization';
import { callRunner } from '../../api/call-runner';
import { useAction } from '../../api/use-action';
import { FailureAlert } from '../../components/failure-alert';
import { RoleButton } from '../../components/role-button';
import { links } from '../../navigation/links';
import { saveFile } from '../files/download';
import { useCapacityFile } from './use-capacity-file';

const ROUTES = { Activate: 'activateLimit', Dismiss: 'dismissLimit', Accept: 'acceptLimit' } as const;
type Change = keyof typeof ROUTES;

function consequenceOf(change: Change, { cluster, limit }: LimitRow): string {
  if (change === 'Accept') {
    return 'It was measured with short trials, which can overstate what a cluster keeps up. Once you vouch for it, its alerts can page. This cannot be undone.';
  }
  if (change === 'Dismiss') {
    return `The active limit of ${cluster} stays, and answers no longer allow for this one. It stays stored, and can still be activated.`;
  }
  const softness = awaitsAcceptance(limit)
    ? ' It is provisional, so its alerts warn but do not page until it is accepted.'
    : '';
  return `It becomes the active limit of ${cluster}. Every cluster that takes its limit from there is judged by it at once, alerts included.${softness}`;
}

function ChangeDialog({ change, row, onClose }: { change: Change; row: LimitRow; onClose(): void }) {
  const action = useAction(() => callRunner(ROUTES[change], { id: row.id }));
  return (
    <Modal isOpen title={`${change} limit ${row.id}?`} onDismiss={onClose}>
      <Stack direction="column" gap={2}>
        <Text element="p">{consequenceOf(change, row)}</Text>
        {action.failure && <FailureAlert title="The limit was not changed" failure={action.failure} />}
      </Stack>
      <Modal.ButtonRow>
        <Button variant="secondary" fill="outline" onClick={onClose}>
          Cancel
        </Button>
        <Button disabled={action.isPending} onClick={() => action.run().then((changed) => changed && onClose())}>
          {change}
        </Button>
      </Modal.ButtonRow>
    </Modal>
  );
}

export function LimitActions({ row }: { row: LimitRow }) {
  const [asking, setAsking] = useState<Change | null>(null);
  const exporting = useAction(() => callRunner('exportLimit', { id: row.id }).then(saveFile));
  const capacityFile = useCapacityFile(row.usedBy);
  const offered = {
    Activate: !row.active && !whyImplausible(row.limit),
    Dismiss: Boolean(row.pendingReason),
    Accept: awaitsAcceptance(row.limit),
  };
  return (
    <>
      <Stack wrap="wrap">
        {(['Activate', 'Dismiss', 'Accept'] as const)
          .filter((change) => offered[change])
          .map((change) => (
            <RoleButton key={change} least="Admin" variant="secondary" size="sm" onClick={() => setAsking(change)}>
              {change}
            </RoleButton>
          ))}
        <Button variant="secondary" size="sm" icon="download-alt" onClick={() => exporting.run()}>
          Export
        </Button>
        {capacityFile.button}
        <LinkButton variant="secondary" size="sm" icon="columns" href={links.compare({ limits: row.id })}>
          Compare
        </LinkButton>
      </Stack>
      {exporting.failure && <FailureAlert title="The limit was not exported" failure={exporting.failure} />}
      {capacityFile.alert}
      {asking && <ChangeDialog change={asking} row={row} onClose={() => setAsking(null)} />}
    </>
  );
}
