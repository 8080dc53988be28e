import { LinkButton } from '@grafana/ui';
import { Empty } from '../../components/empty';
import { links } from '../../navigation/links';

export function NoSuchRun({ id }: { id: string }) {
  return <Empty title={`There is no run “${id}”`} button={<LinkButton href={links.runs()}>See all runs</LinkButton>} />;
}
