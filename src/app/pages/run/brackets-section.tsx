import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { BracketChart } from '../../../charts/bracket/bracket-chart';
import { Legend } from '../../../charts/parts/legend';
import { type MarkKind, Shape } from '../../../charts/parts/shape';
import type { RunDetail } from '../../../core/api/run-replies';
import type { Bound } from '../../../core/capacity/limit';
import type { RunBracket } from '../../../core/testing/run-plan/progress';
import { formatRate, nameOfAim } from '../../../core/testing/run-words';
import { bracketSteps, bracketWidthRatio } from '../../../core/testing/search/bracket-steps';
import { belongsTo } from '../../../core/testing/search/goal';
import { formatPercent } from '../../../core/base/units';
import { Section } from '../../components/section';
import { VERDICT_LOOKS } from '../../shared/runs/looks';

const KEY: Array<[MarkKind, string]> = [
  ['safe', 'Safe'],
  ['congested', 'Congested'],
  ['inconclusive', 'Inconclusive'],
  ['last-known', 'Under way'],
];

/** What the search made of a bracket. Its trials do not tell: a congested one may have run into something else. */
function boundIn({ limit, points }: RunDetail, { target, messageBytes }: RunBracket): Bound | undefined {
  const found =
    target === 'point'
      ? (limit?.limit.points ?? points).find((point) => point.messageBytes === messageBytes)
      : limit?.limit.ceilings?.[target === 'batches' ? 'batches' : 'bytesOut'];
  return found?.bound;
}

/** An upper end that was not congested is the generator's or a quota's, and says nothing of the cluster. */
function describeEnds(bracket: RunBracket, run: RunDetail): string[] {
  const { target, low, high } = bracket;
  const isOtherwise = high?.verdict === 'congested' && boundIn(run, bracket) === 'at-least';
  const upper = high && (isOtherwise ? 'Held back by something else' : VERDICT_LOOKS[high.verdict].word);
  const ends = [
    low ? `Safe at ${formatRate(target, low.evidence.offered)}` : 'No safe trial',
    high ? `${upper} at ${formatRate(target, high.evidence.offered)}` : 'No congestion seen',
  ];
  return low || high ? ends.reverse() : ['No verdict yet'];
}

/** The band stays open where congestion turned out not to be the limit. */
function stepsOf(bracket: RunBracket, run: RunDetail) {
  const isOpen = boundIn(run, bracket) === 'at-least';
  return bracketSteps(run.trials.filter(belongsTo(bracket))).map((step) =>
    isOpen && step.high?.verdict === 'congested' ? { ...step, high: null } : step,
  );
}

function describeState(bracket: RunBracket, run: RunDetail): string {
  const width = bracket.high?.verdict === 'congested' ? bracketWidthRatio(bracket) : null;
  const isRunning = run.status === 'running';
  if (bracket.state === 'waiting') {
    return isRunning ? 'Waiting' : 'Not searched';
  }
  if (bracket.state === 'searching') {
    return !isRunning ? 'Unfinished' : width === null ? 'Searching' : `${formatPercent(width)} wide`;
  }
  const bound = boundIn(run, bracket);
  if (bound === 'measured') {
    // A retest that finds no change keeps the last limit's bracket.
    return width === null ? 'As in the last limit' : `Closed to ${formatPercent(width)}`;
  }
  // What a ceiling's bracket means is known only once the whole search has ended.
  return bound === undefined && width !== null ? `${formatPercent(width)} wide` : 'Limit not reached';
}

export function BracketsSection({ run, isLive }: { run: RunDetail; isLive: boolean }) {
  const styles = useStyles2(getStyles);
  const underWay = isLive ? run.activity?.trial : undefined;
  return (
    <Section title="Brackets">
      <Text element="p" color="secondary" variant="bodySmall">
        The limit lies in the band, and each trial narrows it. Rates are per broker.
      </Text>
      <ul className={styles.list}>
        {run.brackets.map((bracket) => {
          const name = `${nameOfAim(bracket)} ${bracket.target === 'point' ? 'messages' : 'ceiling'}`;
          const steps = stepsOf(bracket, run);
          const next = underWay && belongsTo(bracket)(underWay) ? underWay : undefined;
          return (
            <li key={`${bracket.target} ${bracket.messageBytes}`}>
              <Stack direction="column" gap={0}>
                <Text weight="medium">{name}</Text>
                <Text color="secondary" variant="bodySmall">
                  {describeState(bracket, run)}
                </Text>
                {steps.length > 0 &&
                  describeEnds(bracket, run).map((end) => (
                    <Text key={end} variant="bodySmall">
                      {end}
                    </Text>
                  ))}
              </Stack>
              {steps.length > 0 || next ? (
                <BracketChart steps={steps} next={next} label={`Bracket for ${name}`} />
              ) : (
                <div className={styles.room} />
              )}
            </li>
          );
        })}
      </ul>
      <Legend
        entries={KEY.filter(([kind]) => kind !== 'last-known' || isLive).map(([kind, word]) => [
          word,
          <Shape key={kind} kind={kind} />,
        ])}
      />
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  room: css({
    border: `1px dashed ${theme.colors.border.weak}`,
    '@container (max-width: 519px)': { display: 'none' },
  }),
  list: css({
    display: 'grid',
    alignContent: 'start',
    flexGrow: 1,
    gap: theme.spacing(1.5),
    listStyle: 'none',
    li: {
      display: 'grid',
      gap: theme.spacing(0.5, 2),
      '@container (min-width: 520px)': { gridTemplateColumns: '170px minmax(0, 1fr)' },
    },
  }),
});
