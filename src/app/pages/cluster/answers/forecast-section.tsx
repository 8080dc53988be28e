import { Text } from '@grafana/ui';
import type { Look } from '../../../../charts/status/looks';
import { ForecastChart } from '../../../../charts/time/forecast-chart';
import type { ForecastReply } from '../../../../core/api/answer-replies';
import { RESOURCES } from '../../../../core/capacity/resources';
import { describeWhen } from '../../../../core/planning/forecast/dates';
import { useRunner } from '../../../api/polling';
import { Assumptions, Sentences } from '../../../components/assumptions';
import { More } from '../../../components/more';
import { Section } from '../../../components/section';
import { NOT_ENOUGH_DATA, Verdict } from '../../../components/verdict';
import { AppLink } from '../../../navigation/app-link';
import { links } from '../../../navigation/links';
import { Answered } from './answered';

/** It changes once a day, or with the limit. */
const POLL_SECONDS = 60;

function lookOf({ outcome, isDue, earliest }: ForecastReply): Look {
  switch (outcome) {
    case 'reached':
      return { word: 'Reached', icon: 'exclamation-triangle', tone: 'warning' };
    case 'crossing':
      return isDue
        ? { word: 'Soon', icon: 'exclamation-triangle', tone: 'warning' }
        : { word: 'Growing', icon: 'calendar-alt', tone: 'info' };
    case 'no-crossing':
      return { word: 'None in sight', icon: 'check-circle', tone: earliest === null ? 'success' : 'neutral' };
    case 'unknown':
      return NOT_ENOUGH_DATA;
  }
}

/** The further resources that have a date. */
const others = ({ resource, resources }: ForecastReply) =>
  resources
    .filter(({ name, likely }) => name !== resource && likely !== null)
    .map((each) => `${RESOURCES[each.name].label}: ${describeWhen(each)}`);

export function ForecastSection({ cluster }: { cluster: string }) {
  const polled = useRunner('forecast', { cluster }, { pollSeconds: POLL_SECONDS });
  const known = polled.answer?.value;
  const isBrief = !known || (known.outcome === 'unknown' && known.peaks.length < 2);
  const plan = (
    <AppLink href={links.plan({ cluster })} variant="bodySmall" inline={false}>
      Plan brokers
    </AppLink>
  );
  return (
    <Section title="When does it cross the line?" badge={plan} line={isBrief}>
      <Answered polled={polled}>
        {(forecast, isCurrent) => (
          <>
            <Verdict look={lookOf(forecast)} muted={!isCurrent}>
              {forecast.summary}
            </Verdict>
            {forecast.peaks.length > 1 && <ForecastChart forecast={forecast} live={isCurrent} />}
            {forecast.pastError && <Text color="secondary">{forecast.pastError.summary}</Text>}
            {others(forecast).length > 0 && (
              <More summary="When the other resources cross it">
                <Sentences label="Other resources" sentences={others(forecast)} />
              </More>
            )}
            {!isBrief && <Assumptions assumptions={forecast.assumptions} />}
          </>
        )}
      </Answered>
    </Section>
  );
}
