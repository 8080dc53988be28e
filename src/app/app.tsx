import type { AppRootProps } from '@grafana/data';
import { PluginPage } from '@grafana/runtime';
import { EmptyState } from '@grafana/ui';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useState } from 'react';
import { ClusterPage } from './cluster/cluster-page';
import { ConfigurationLink } from './configuration/configuration-link';
import type { AppSettings } from './settings';

export function App({ meta }: AppRootProps<AppSettings>) {
  const [queries] = useState(() => new QueryClient());
  return (
    <QueryClientProvider client={queries}>
      <PluginPage subTitle="How close Kafka is to its limit, and whether it can lose brokers right now.">
        {meta.jsonData?.runnerUrl ? (
          <ClusterPage />
        ) : (
          <EmptyState variant="call-to-action" hideImage message="No runner is set up" button={<ConfigurationLink />}>
            Start one with <code>kafka-headroom serve</code>. A Grafana Admin then enters its address on the
            configuration page.
          </EmptyState>
        )}
      </PluginPage>
    </QueryClientProvider>
  );
}
