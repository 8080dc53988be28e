import { LinkButton, Text } from '@grafana/ui';
import type { LimitRow } from '../../../core/api/run-replies';
import { useRunner } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { links } from '../../navigation/links';
import { setQueryParams, usePinnedParam, useQueryParams } from '../../navigation/use-query-params';
import { ComparisonView } from './comparison-view';
import { LimitChoice } from './limit-choice';

const POLL_SECONDS = 15;
/** The newest ones. An older limit is reached from its own card. */
const LISTED = 100;

/** Short of two, the newest limit is held against its cluster's active one, or else against the one before it. */
function complete(asked: string[], rows: LimitRow[]): string[] {
  const id = asked[0] ?? (rows[0] && String(rows[0].id));
  if (asked.length > 1 || id === undefined) {
    return asked;
  }
  const cluster = rows.find((row) => String(row.id) === id)?.cluster;
  const others = rows.filter((row) => String(row.id) !== id);
  const own = others.filter((row) => row.cluster === cluster);
  const baseline = own.find(({ active }) => active) ?? own.find((row) => row.id < Number(id)) ?? own[0] ?? others[0];
  return baseline ? [String(baseline.id), id] : [id];
}

function Compared({ chosen }: { chosen: string[] }) {
  usePinnedParam('limits', chosen.join(','));
  // A stored limit's figures never change.
  const polled = useRunner('comparison', { limits: chosen.join(',') }, { pollSeconds: false });
  return (
    <Loaded polled={polled} notFound={<Text color="secondary">{polled.failure?.message ?? ''}</Text>}>
      {(comparison) => <ComparisonView comparison={comparison} />}
    </Loaded>
  );
}

/** `?limits=3,7` holds the limits' ids, the baseline first. */
export function ComparePage() {
  const asked = [...new Set(useQueryParams().get('limits')?.split(',').filter(Boolean))];
  const polled = useRunner('limits', { pageSize: LISTED }, { pollSeconds: POLL_SECONDS });
  const tooFew = (
    <Empty title="A comparison needs two limits" button={<LinkButton href={links.newTest()}>Set up a test</LinkButton>}>
      Each search that completes gives one, and so does an import.
    </Empty>
  );
  return (
    <Page title="Compare limits" subTitle="Whether a change moved the limit by more than two searches differ.">
      <Loaded polled={polled} empty={({ total }) => total < 2 && tooFew}>
        {({ items }) => {
          const chosen = complete(asked, items);
          return (
            <>
              <LimitChoice rows={items} chosen={chosen} onChange={(ids) => setQueryParams({ limits: ids.join(',') })} />
              <Compared chosen={chosen} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
