import { Button, Dropdown, Menu } from '@grafana/ui';
import { callRunner } from '../../api/call-runner';
import { useAction } from '../../api/use-action';
import { FailureAlert } from '../../components/failure-alert';
import { saveFile } from '../files/download';

/** Saves Cruise Control's capacity file for a cluster. Of several, it asks which. */
export function useCapacityFile(clusters: readonly string[]) {
  const action = useAction((cluster: string) => callRunner('capacityFile', { cluster }).then(saveFile));
  const [first, second] = clusters;
  const button = (onClick?: () => void) => (
    <Button variant="secondary" size="sm" icon="download-alt" onClick={onClick}>
      For Cruise Control
    </Button>
  );
  const menu = (
    <Menu>
      {clusters.map((cluster) => (
        <Menu.Item key={cluster} label={cluster} onClick={() => action.run(cluster)} />
      ))}
    </Menu>
  );
  return {
    button:
      first !== undefined &&
      (second === undefined ? button(() => action.run(first)) : <Dropdown overlay={menu}>{button()}</Dropdown>),
    alert: action.failure && <FailureAlert title="There is no capacity file" failure={action.failure} />,
  };
}
