import { useState } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { ProfileName } from '../../../core/capacity/limit';
import type { RunRequest, StrategyName } from '../../../core/testing/run';
import { KIND_NAMES } from '../../../core/testing/run-words';
import type { LauncherName } from '../../../core/testing/workers';
import { COMPRESSIONS, MAX_CONSUMER_GROUPS } from '../../../core/capacity/workload';
import { FieldGrid } from '../../components/field-grid';
import { FACTORS, LABELS } from '../../shared/orders/labels';
import type { Draft } from './draft';
import { ChoiceField, SelectField, SwitchField, TextField } from './fields';
import { Fold } from '../../components/fold';
import { type ReplayChoices, ReplayFields } from './replay-fields';
import { isFilledIn } from './use-draft';

type Choices<Name extends string> = Record<Name, { label: string; meaning: string }>;

const KINDS: Choices<RunRequest['kind']> = {
  search: {
    label: KIND_NAMES.search,
    meaning: 'Finds the limit: raises the load until the cluster congests, at each size.',
  },
  load: { label: KIND_NAMES.load, meaning: 'Holds one rate, and says whether it was safe. It gives no limit.' },
  replay: {
    label: KIND_NAMES.replay,
    meaning: "Sends a past period's traffic, and says whether and when it congests.",
  },
};

const PROFILES: Choices<ProfileName> = {
  quick: { label: 'Quick', meaning: 'Trials of seconds. The limit is provisional: it warns, but never pages.' },
  standard: { label: 'Standard', meaning: 'Trials of minutes, long enough for lagging replicas to show.' },
  thorough: { label: 'Thorough', meaning: 'Trials of up to an hour, which outlast page cache and burst credits.' },
};

const STRATEGIES: Choices<StrategyName> = {
  guided: { label: 'Guided', meaning: 'Jumps to the rate that an overloaded cluster delivered.' },
  bisect: { label: 'Bisect', meaning: 'Doubles the load, then halves the bracket. It takes more trials.' },
};

const LAUNCHERS: Choices<LauncherName> = {
  local: { label: 'Local', meaning: "Workers run on the runner's own machine." },
  manual: { label: 'Manual', meaning: 'The test waits while someone starts a worker on each machine.' },
  spark: { label: 'Spark', meaning: 'Workers run as the tasks of a Spark application.' },
  kubernetes: { label: 'Kubernetes', meaning: 'Workers run as the Pods of a Job.' },
};

const ACKS: Choices<string> = {
  all: { label: 'All', meaning: 'Wait for in-sync replicas.' },
  1: { label: 'Leader only', meaning: 'Wait for the leader (acks=1).' },
};

const CLIENTS: Choices<string> = {
  java: { label: 'Java', meaning: "Batch and fetch as Kafka's Java clients do by default." },
  bulk: { label: 'Bulk', meaning: 'Send only full batches and rest between fetches, which costs brokers less.' },
};

const IDEMPOTENCE: Choices<string> = {
  '': { label: 'Automatic', meaning: 'On for Java clients that wait for all replicas.' },
  true: { label: 'On', meaning: 'Send with producer ids and sequence numbers.' },
  false: { label: 'Off', meaning: 'Send without producer ids and sequence numbers.' },
};

const PAYLOADS: Choices<string> = {
  random: { label: 'Random', meaning: 'Bytes that no codec can shrink.' },
  compressible: { label: 'Compressible', meaning: 'Bytes that the codec shrinks by a ratio that you give.' },
  repeated: { label: 'Repeated', meaning: 'One repeated character.' },
};

const CODECS: Choices<string> = Object.fromEntries(
  COMPRESSIONS.map((codec) => [codec, { label: codec, meaning: "The producers' codec." }]),
);

const FACTOR_LABELS = Object.fromEntries(Object.entries(FACTORS).map(([factor, field]) => [factor, LABELS[field]]));

const WORKLOAD_FIELDS = [...Object.values(FACTORS), 'topicConfig'] as Array<keyof Draft>;

function WorkloadFields() {
  const payload = useWatch<Draft, 'payload'>({ name: 'payload' });
  return (
    <>
      <FieldGrid>
        <ChoiceField name="acks" choices={ACKS} />
        <TextField name="replicationFactor" description="At most 3 if left empty." placeholder="Automatic" />
        <TextField name="topics" description="Removed after the test." />
        <TextField name="partitionsPerBroker" description="Led by it, in each topic." />
        <TextField name="batchBytes" description="0 is one message a batch." />
        <TextField name="producersPerBroker" description="More make smaller batches." placeholder="1" />
        <TextField name="batchesPerRequest" description="Full ones, at any rate." placeholder="Automatic" />
        <TextField name="keys" description="0 sends no keys." />
        <TextField name="consumerGroups" description={`0 to ${MAX_CONSUMER_GROUPS}. Each reads it all.`} />
        <TextField name="consumerBacklogBytes" description="Per broker. 0 reads the tail." />
      </FieldGrid>
      <ChoiceField name="clients" choices={CLIENTS} />
      <ChoiceField name="compression" choices={CODECS} />
      <ChoiceField name="payload" choices={PAYLOADS} />
      {payload === 'compressible' && (
        <FieldGrid>
          <TextField name="ratio" description="Size before ÷ size after." />
        </FieldGrid>
      )}
      <ChoiceField name="idempotent" choices={IDEMPOTENCE} />
      <TextField multiline name="topicConfig" description="One name=value a line, such as compression.type=gzip." />
    </>
  );
}

/** An empty choice is the cluster's default, which is the first of its launchers. */
function LauncherField({ launchers: [usual = 'local', ...others] }: { launchers: LauncherName[] }) {
  const chosen = useWatch<Draft, 'launcher'>({ name: 'launcher' }) as LauncherName | '';
  // A test that is run again may name one that this cluster lacks. The plan then says so.
  const names = new Set([...others, chosen || usual].filter((name) => name !== usual));
  const choices = {
    [chosen === usual ? usual : '']: LAUNCHERS[usual],
    ...Object.fromEntries([...names].map((name) => [name, LAUNCHERS[name]])),
  };
  return <ChoiceField name="launcher" choices={choices} />;
}

export function OrderFields({ launchers, replay }: { launchers: LauncherName[]; replay: ReplayChoices }) {
  const [kind, factor] = useWatch<Draft, ['kind', 'factor']>({ name: ['kind', 'factor'] });
  const isSearch = kind === 'search';
  // What a link fills in must be in sight.
  const { getValues } = useFormContext<Draft>();
  const [given] = useState(() => ({ ...getValues() }));
  return (
    <>
      <ChoiceField name="kind" choices={KINDS} />
      {kind === 'replay' && <ReplayFields {...replay} />}
      {isSearch && (
        <>
          <TextField name="sizesBytes" description="Separated by commas. Cover the sizes that production sends." />
          <ChoiceField name="profile" choices={PROFILES} />
          <TextField
            name="soakSeconds"
            description="Hold the limit this long at the end, such as 2 h, to outlast burst credits."
            placeholder="None"
          />
        </>
      )}
      {kind === 'load' && (
        <FieldGrid>
          <TextField name="messageBytes" description="Such as 100 B or 1 kB." />
          <TextField name="bytesPerSecond" description="For the cluster, or max." />
          <TextField name="durationSeconds" description="Such as 30 s or 20 min." />
        </FieldGrid>
      )}
      <Fold
        title="Workload"
        hint="Acks, replication, batching and consumers. Make them like production's."
        open={isFilledIn(given, WORKLOAD_FIELDS)}
      >
        <WorkloadFields />
      </Fold>
      {isSearch && (
        <Fold
          title="Study"
          hint="Search once for each value of one setting, to see whether it matters."
          open={isFilledIn(given, ['factor'])}
        >
          <SelectField name="factor" choices={FACTOR_LABELS} />
          {factor && <TextField name="values" description="Separated by commas, such as 1, 3, 5." />}
        </Fold>
      )}
      <Fold
        title="Advanced"
        hint={isSearch ? 'Strategy, ceilings, launcher and workers.' : 'Launcher and workers.'}
        open={isFilledIn(given, ['strategy', 'skipCeilings', 'launcher', 'workers'])}
      >
        {isSearch && <ChoiceField name="strategy" choices={STRATEGIES} />}
        {isSearch && (
          <SwitchField name="skipCeilings" description="Saves time, but leaves bytes out and batches unchecked." />
        )}
        <LauncherField launchers={launchers} />
        <FieldGrid>
          <TextField name="workers" description="Processes that send load." placeholder="Automatic" />
        </FieldGrid>
      </Fold>
    </>
  );
}
