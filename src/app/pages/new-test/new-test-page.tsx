import { useRunner } from '../../api/polling';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { useQueryParams } from '../../navigation/use-query-params';
import { NoSuchRun } from '../../shared/runs/no-such-run';
import { LikeForm } from './like-form';
import { TestForm } from './test-form';

/**
 * `?cluster=NAME` chooses the cluster. `?from=RUN` fills the form in as that run was, `?like=NAME` as that cluster's
 * traffic is, and `?replay=NAME&start=…&end=…` for a replay of that period. Any field can be given by its name.
 */
export function NewTestPage() {
  const query = useQueryParams();
  const [cluster, from] = [query.get('cluster') ?? undefined, query.get('from')];
  const like = query.get('like');
  const sourceCluster = query.get('replay');
  const replay = sourceCluster ? { kind: 'replay', sourceCluster } : undefined;
  const clusters = useRunner('clusters', {});
  // Asked for with the clusters, so that the form plans nothing that a read-only runner would refuse.
  useRunner('me', {}, { pollSeconds: false });
  const earlier = useRunner('run', { id: from ?? '' }, { enabled: from !== null, pollSeconds: false });
  const run = earlier.answer?.value;
  return (
    <Page subTitle="Load a test cluster to find its limit, or to see whether it takes a given rate.">
      {like ? (
        <LikeForm key={like} like={like} asked={cluster} />
      ) : from !== null && !run ? (
        <Loaded polled={earlier} notFound={<NoSuchRun id={from} />}>
          {() => null}
        </Loaded>
      ) : (
        <Loaded polled={clusters}>
          {(fleet, { inTouch }) => (
            <TestForm
              key={JSON.stringify([from, sourceCluster])}
              fleet={fleet}
              asked={cluster ?? run?.cluster}
              template={run?.request}
              filledIn={replay}
              inTouch={inTouch}
            />
          )}
        </Loaded>
      )}
    </Page>
  );
}
