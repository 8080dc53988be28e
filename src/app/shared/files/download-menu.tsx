import { Menu, Dropdown, Button } from '@grafana/ui';

interface Props<Format> {
  formats: Array<[format: Format, label: string]>;
  onChoose(format: Format): void;
}

export function DownloadMenu<Format extends string>({ formats, onChoose }: Props<Format>) {
  const menu = (
    <Menu>
      {formats.map(([format, label]) => (
        <Menu.Item key={format} label={label} onClick={() => onChoose(format)} />
      ))}
    </Menu>
  );
  return (
    <Dropdown overlay={menu}>
      <Button variant="secondary" icon="download-alt">
        Download
      </Button>
    </Dropdown>
  );
}
