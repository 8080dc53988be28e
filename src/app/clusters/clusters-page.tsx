import { TextLink } from '@grafana/ui';
import { useRunner } from '../api/polling';
import { Loaded } from '../components/loaded';
import { Page } from '../components/page';
import { links } from '../links';

export function ClustersPage() {
  return (
    <Page>
      <Loaded polled={useRunner('clusters', {})}>
        {({ clusters }) =>
          clusters.map(({ name }) => (
            <TextLink key={name} href={links.cluster(name)}>
              {name}
            </TextLink>
          ))
        }
      </Loaded>
    </Page>
  );
}
