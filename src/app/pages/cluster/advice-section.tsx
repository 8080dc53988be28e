import { css } from '@emotion/css';
import { Button, ClipboardButton, Combobox, Stack, Text } from '@grafana/ui';
import { useQueryClient } from '@tanstack/react-query';
import type { Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatSeconds } from '../../../core/base/units';
import { nameOf } from '../../../core/cluster/model/model';
import type { AdviceReply, Step } from '../../../core/planning/advice/answer';
import { asOnePaste } from '../../../core/planning/advice/runbook/one-paste';
import { useContact } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { Assumptions, Sentences } from '../../components/assumptions';
import { Section } from '../../components/section';
import { useSteadyOptions } from '../../components/use-steady-options';
import { NOT_ENOUGH_DATA, Verdict } from '../../components/verdict';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { DownloadMenu, saveFile } from '../../shared/files/download';
import { Answered } from './answers/answered';

/** Traffic may have moved on by then. */
const STALE_SECONDS = 300;

const LOOKS: Record<AdviceReply['outcome'], Look> = {
  'not-needed': { word: 'No step', icon: 'check-circle', tone: 'neutral' },
  enough: { word: 'Ready to run', icon: 'check-circle', tone: 'info' },
  'needs-brokers': { word: 'Needs brokers', icon: 'exclamation-triangle', tone: 'warning' },
  'not-enough': { word: 'Not enough', icon: 'exclamation-triangle', tone: 'warning' },
  'nothing-helps': { word: 'Nothing helps', icon: 'exclamation-triangle', tone: 'warning' },
  'other-trouble': { word: 'No commands', icon: 'exclamation-triangle', tone: 'warning' },
  unknown: NOT_ENOUGH_DATA,
};

const stepsStyle = css({
  display: 'grid',
  gridTemplateColumns: 'minmax(0, 1fr)',
  gap: 12,
  margin: 0,
  paddingLeft: 20,
  pre: { margin: '4px 0', maxHeight: 160, whiteSpace: 'pre', overflow: 'auto' },
});

interface Props {
  cluster: ClusterDetail;
  live: boolean;
}

function Commands({ label, commands }: { label: string; commands: string[] }) {
  const text = commands.join('\n');
  return (
    text && (
      <>
        <pre tabIndex={0}>{text}</pre>
        <ClipboardButton size="sm" variant="secondary" icon="copy" getText={() => text}>
          {label}
        </ClipboardButton>
      </>
    )
  );
}

const StepItem = ({ summary, result, commands, undoCommands }: Step) => (
  <li>
    {summary} <Text color="secondary">{result}</Text>
    <Commands label="Copy the commands" commands={commands} />
    <Commands label="Copy the command that lifts it" commands={undoCommands} />
  </li>
);

function Files({ files }: Pick<AdviceReply, 'files'>) {
  const all = { fileName: 'unpack-advice.sh', text: asOnePaste(files) };
  const offered = [all, ...files.filter(({ fileName }) => /^(reassignment|election)\./.test(fileName))];
  return (
    <Stack wrap="wrap" alignItems="center">
      <ClipboardButton icon="copy" getText={() => all.text}>
        Copy all files
      </ClipboardButton>
      <DownloadMenu
        formats={offered.map(({ fileName }) => [
          fileName,
          fileName === all.fileName ? 'All files, as a script' : fileName,
        ])}
        onChoose={(name) => saveFile(offered.find(({ fileName }) => fileName === name)!)}
      />
      <Text color="secondary">
        Paste them into a shell that has Kafka&apos;s tools, and run <code>BOOTSTRAP=host:port sh apply.sh</code>. It
        first checks that the plan still fits. <code>undo.sh</code> takes it back.
      </Text>
    </Stack>
  );
}

/** The whole plan. It is worked out once, and again on request or when the state changes. `?drain=2` empties a broker. */
export function AdviceSection({ cluster, live }: Props) {
  const drain = useQueryParams().get('drain') || undefined;
  const input = { cluster: cluster.name, drain };
  const polled = useRunner('advice', input, { pollSeconds: false });
  const { silenceSeconds } = useContact(polled);
  const client = useQueryClient();
  const brokers = cluster.loss.brokers.filter(({ id }) => id !== null);
  const options = useSteadyOptions(
    brokers.map(({ key, id, metrics }) => ({
      value: key,
      label: `Empty ${nameOf({ key, id, metrics: metrics ? [metrics] : [] })}`,
    })),
  );
  const controls = (
    <Stack wrap="wrap" alignItems="center">
      <Combobox
        aria-label="Broker to empty"
        placeholder="Empty a broker…"
        width={24}
        isClearable
        createCustomValue
        options={options}
        value={drain ?? null}
        onChange={(option) => setQueryParams({ drain: option?.value }, 'replace')}
      />
      <Button variant="secondary" onClick={() => client.resetQueries({ queryKey: ['advice', input] })}>
        Work it out again
      </Button>
    </Stack>
  );
  const isStale = silenceSeconds > STALE_SECONDS;
  return (
    <Section title="What to do" badge={controls}>
      <Answered polled={polled}>
        {({ outcome, summary, steps, problems, assumptions, files }, inTouch) => (
          <>
            {isStale && inTouch && (
              <Text color="warning">{`This plan is ${formatSeconds(silenceSeconds)} old. Work it out again before you run it.`}</Text>
            )}
            <Verdict look={LOOKS[outcome]} muted={!live || !inTouch || isStale}>
              {summary}
            </Verdict>
            {steps.some(({ commands }) => commands.length > 0) && <Files files={files} />}
            {steps.length > 0 && (
              <ol aria-label="Steps" className={stepsStyle}>
                {steps.map((step) => (
                  <StepItem key={step.summary} {...step} />
                ))}
              </ol>
            )}
            <Sentences
              label="Remarks"
              sentences={problems.flatMap(({ message }) => (summary.includes(message) ? [] : message))}
            />
            <Assumptions assumptions={assumptions} />
          </>
        )}
      </Answered>
    </Section>
  );
}
