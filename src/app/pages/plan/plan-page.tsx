import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Tab, TabsBar, Text, useStyles2 } from '@grafana/ui';
import type { Clusters } from '../../../core/api/cluster-replies';
import type { SizingOrder } from '../../../core/planning/sizing/order';
import { type Polled, useRunner } from '../../api/polling';
import { sortChoices } from '../../components/cluster-picker';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { Section } from '../../components/section';
import { links } from '../../navigation/links';
import { usePinnedParam, useQueryParams } from '../../navigation/use-query-params';
import { basisIn, readPlan } from './fields';
import { FIT_TITLE, FitResult } from './fit-result';
import { PlanForm } from './plan-form';
import { PlanResult } from './plan-result';

const POLL_SECONDS = 15;

/** It tries every loss on every cluster. */
const FIT_POLL_SECONDS = 60;
const OPTIONS = { pollSeconds: POLL_SECONDS, isTyped: true };

function Waiting({ title = 'Brokers', children }: { title?: string; children: string }) {
  return (
    <Section title={title}>
      <Text color="secondary">{children}</Text>
    </Section>
  );
}

interface AnswerProps {
  order: Partial<SizingOrder>;
  inTouch: boolean;
}

/** The page says so itself when the runner is lost. */
function quietly<T>(polled: Polled<T>, inTouch: boolean): Polled<T> {
  return inTouch || !polled.answer ? polled : { ...polled, failure: null };
}

function Brokers({ cluster, order, inTouch }: AnswerProps & { cluster: string | undefined }) {
  const polled = useRunner('sizing', { cluster: cluster ?? '', ...order }, { ...OPTIONS, enabled: Boolean(cluster) });
  return (
    <Loaded polled={quietly(polled, inTouch)} notFound={<Waiting>The runner has no such cluster.</Waiting>}>
      {(reply, contact) => (
        <Stack direction="column" gap={2}>
          <PlanResult reply={reply} inTouch={inTouch && contact.inTouch} />
        </Stack>
      )}
    </Loaded>
  );
}

function Fits({ order: { bytesPerSecond = 0, messageBytes = 0, ...rest }, inTouch }: AnswerProps) {
  const polled = useRunner(
    'fit',
    { bytesPerSecond, messageBytes, ...rest },
    { ...OPTIONS, pollSeconds: FIT_POLL_SECONDS },
  );
  return (
    <Loaded polled={quietly(polled, inTouch)}>
      {(answer, contact) => <FitResult answer={answer} inTouch={inTouch && contact.inTouch} />}
    </Loaded>
  );
}

function Planner({ fleet, inTouch }: { fleet: Clusters; inTouch: boolean }) {
  const styles = useStyles2(getStyles);
  const query = useQueryParams();
  const clusters = sortChoices(
    fleet.clusters.map(({ name, hasLimit, basis }) => ({
      name,
      remark: hasLimit ? undefined : basis ? 'Estimated' : 'No limit',
    })),
  );
  const cluster = query.get('cluster') || clusters[0]?.name;
  const { order, mistakes } = readPlan(query);
  const isTopic = basisIn(query) === 'topic';
  usePinnedParam('cluster', isTopic ? undefined : cluster);
  const kept = Object.fromEntries(query);
  return (
    <Stack direction="column" gap={2}>
      <TabsBar>
        <Tab label="Brokers for a cluster" active={!isTopic} href={links.plan({ ...kept, traffic: undefined })} />
        <Tab label="Where a topic fits" active={isTopic} href={links.plan({ ...kept, traffic: 'topic' })} />
      </TabsBar>
      <div className={styles}>
        <PlanForm key={String(isTopic)} {...{ clusters, cluster, mistakes }} />
        {!order ? (
          <Waiting title={isTopic ? FIT_TITLE : undefined}>
            {Object.values(mistakes)[0] ?? 'Give a rate and a message size.'}
          </Waiting>
        ) : isTopic ? (
          <Fits {...{ order, inTouch }} />
        ) : (
          <Brokers {...{ cluster, order, inTouch }} />
        )}
      </div>
    </Stack>
  );
}

/** The address holds every input, so a plan can be shared as a link. */
export function PlanPage() {
  const fleet = useRunner('clusters', {}, { pollSeconds: POLL_SECONDS });
  return (
    <Page subTitle="How many brokers some traffic needs, and on which cluster a new topic fits.">
      <Loaded polled={fleet}>{(value, { inTouch }) => <Planner fleet={value} inTouch={inTouch} />}</Loaded>
    </Page>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    alignItems: 'start',
    gap: theme.spacing(2),
    maxWidth: 1600,
    '@container (min-width: 860px)': { gridTemplateColumns: 'minmax(0, 420px) minmax(0, 1fr)' },
  });
