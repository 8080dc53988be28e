import { Button, Checkbox, Modal, Stack, Text } from '@grafana/ui';
import { useState } from 'react';
import { MAX_LIMIT_FILE_BYTES } from '../../../core/api/requests';
import { callRunner } from '../../api/call-runner';
import { useAction } from '../../api/use-action';
import { ClusterPicker } from '../../components/cluster-picker';
import { FailureAlert } from '../../components/failure-alert';
import { RoleButton } from '../../components/role-button';
import { setQueryParams } from '../../navigation/use-query-params';
import { FileField, readText } from '../../shared/files/upload';

interface Props {
  clusters: Array<{ name: string }>;
  /** The one that the page shows. */
  cluster: string | undefined;
}

function ImportDialog({ clusters, cluster: shown, onClose }: Props & { onClose(): void }) {
  const [cluster, setCluster] = useState(shown ?? (clusters.length === 1 ? clusters[0]?.name : undefined));
  const [file, setFile] = useState<File>();
  const [activate, setActivate] = useState(false);
  const importing = useAction(async (given: { cluster: string; file: File }) =>
    callRunner('importLimit', {
      cluster: given.cluster,
      fileName: given.file.name.slice(-200),
      text: await readText(given.file, MAX_LIMIT_FILE_BYTES),
      activate,
    }),
  );

  function choose(chosen: File) {
    setFile(chosen);
    importing.reset();
  }

  async function submit() {
    if (cluster && file && (await importing.run({ cluster, file }))) {
      setQueryParams({ tab: 'limits', cluster: shown && cluster, page: undefined });
      onClose();
    }
  }

  return (
    <Modal isOpen title="Import a limit" onDismiss={onClose}>
      <Stack direction="column" gap={2}>
        <Text element="p">
          A limit file is JSON with rates per broker. Export gives one, and one can be typed by hand.
        </Text>
        <ClusterPicker clusters={clusters} value={cluster} onChange={setCluster} />
        <FileField label="Limit file" accept=".json,application/json" onChoose={choose} />
        <div>
          <Checkbox
            label="Activate it"
            description="The cluster, and those that take their limit from it, are then judged by it at once."
            value={activate}
            onChange={({ currentTarget }) => setActivate(currentTarget.checked)}
          />
        </div>
        {importing.failure && <FailureAlert title="The limit was not imported" failure={importing.failure} />}
      </Stack>
      <Modal.ButtonRow>
        <Button variant="secondary" fill="outline" onClick={onClose}>
          Cancel
        </Button>
        <Button disabled={!cluster || !file || importing.isPending} onClick={submit}>
          Import
        </Button>
      </Modal.ButtonRow>
    </Modal>
  );
}

export function ImportButton(props: Props) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <RoleButton least="Admin" variant="secondary" icon="import" onClick={() => setIsOpen(true)}>
        Import a limit
      </RoleButton>
      {isOpen && <ImportDialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}
