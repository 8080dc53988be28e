import { useQueryClient } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';
import type { ClusterDetail } from '../../../core/api/cluster-replies';

/**
 * The sections ask their own questions, less often than the page asks for the state. So that none contradicts it, all
 * ask again when it changes. Once a broker has gone or fallen silent, their old answers are dropped at once.
 */
export function useCurrentAnswers({ name, state, brokerCount, reportingBrokerCount, loss }: ClusterDetail): void {
  const client = useQueryClient();
  const brokers = [brokerCount, reportingBrokerCount].join();
  const verdicts = [state, ...loss.outcomes.flatMap(({ verdict, capacity }) => [verdict, capacity])].join();
  const earlier = useRef({ brokers, verdicts });
  useLayoutEffect(() => {
    const predicate = ({ queryKey: [route, input] }: { queryKey: readonly unknown[] }) =>
      route !== 'cluster' && (input as { cluster?: string } | undefined)?.cluster === name;
    if (earlier.current.brokers !== brokers) {
      void client.resetQueries({ predicate });
    } else if (earlier.current.verdicts !== verdicts) {
      void client.invalidateQueries({ predicate });
    }
    earlier.current = { brokers, verdicts };
  }, [client, name, brokers, verdicts]);
}
