import { LinkButton, Text } from '@grafana/ui';
import { Page } from '../components/page';
import { links } from '../links';
import { userIs } from '../user';

export function WelcomePage() {
  return (
    <Page>
      <Text element="h2">No runner is set up</Text>
      {userIs('Admin') && <LinkButton href={links.configuration()}>Open configuration</LinkButton>}
    </Page>
  );
}
