import { Button, Dropdown, Menu, Modal } from '@grafana/ui';
import type { RunFileFormat } from '../../../core/report/report';
import { callRunner } from '../../api/request';
import { saveFile } from '../../api/save-file';
import { useAction } from '../../api/use-action';
import { FailureAlert } from '../../components/failure-alert';

const FILES: Array<[RunFileFormat, string]> = [
  ['html', 'Report (HTML)'],
  ['csv', 'Trials (CSV)'],
  ['json', 'Run and trials (JSON)'],
];

export function DownloadMenu({ id }: { id: string }) {
  const download = useAction((format: RunFileFormat) => callRunner('runFile', { id, format }).then(saveFile));
  const menu = (
    <Menu>
      {FILES.map(([format, label]) => (
        <Menu.Item key={format} label={label} onClick={() => download.run(format)} />
      ))}
    </Menu>
  );
  return (
    <>
      <Dropdown overlay={menu}>
        <Button variant="secondary" icon="download-alt">
          Download
        </Button>
      </Dropdown>
      {download.failure && (
        <Modal isOpen title="Nothing was downloaded" onDismiss={() => download.reset()}>
          <FailureAlert failure={download.failure} />
        </Modal>
      )}
    </>
  );
}
