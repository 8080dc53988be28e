import { useRunner } from '../api/polling';
import { Loaded } from '../components/loaded';
import { Page } from '../components/page';

export function AlertsPage() {
  return (
    <Page>
      <Loaded polled={useRunner('alerts', {})}>
        {({ rules }) => rules.map(({ name }) => <p key={name}>{name}</p>)}
      </Loaded>
    </Page>
  );
}
