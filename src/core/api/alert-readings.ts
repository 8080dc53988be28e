import { ALERTS } from '../alerts/catalog';
import type { AlertDefinition } from '../alerts/definition';
import { DEFAULT_TIMING } from '../alerts/timing';
import { worstUseOf } from '../cluster/conditions/conditions';
import { misfitReasonOf } from '../cluster/conditions/limit-fit';
import { isAway } from '../cluster/evidence/reading';
import type { Judgment } from '../cluster/judge';
import { overloadOf } from '../cluster/loss/answer';
import type { WatchedCluster } from '../cluster/series-values';
import type { AlertReading, AlertRule } from './alert-replies';

type Figures = Omit<AlertReading, 'cluster' | 'isSilenced'>;

const NO_FIGURES = { broker: null, value: null, threshold: null };

/** Null for the rules that are about how a runner is scraped, which it cannot speak for. */
function figuresOf({ condition }: AlertDefinition, judgment: Judgment): Figures | null {
  const { conditions, brokers, problems, metricsMissing, losses } = judgment;
  switch (condition.kind) {
    case 'comparison': {
      const { holds, broker, value, threshold } = conditions[condition.name];
      const use = worstUseOf(condition.name, threshold, judgment);
      if (use) {
        return { holds, broker: use.broker, resource: use.kind, value: use.value, threshold };
      }
      const loss = losses.answer.outcomes.find(({ scenario }) => scenario === condition.reason);
      const resource =
        condition.name === 'lineAhead' ? (judgment.outlook?.resource ?? undefined) : loss && overloadOf(loss)?.kind;
      return { holds, broker: broker?.name ?? null, resource, value, threshold };
    }
    case 'broker-away': {
      const broker = brokers.find(isAway)?.name ?? null;
      return { ...NO_FIGURES, broker, holds: broker !== null || (metricsMissing ? null : false) };
    }
    case 'limit-misfit':
      return { ...NO_FIGURES, holds: problems.some(({ code }) => code !== 'limit-misfit-old' && misfitReasonOf(code)) };
    case 'limit-lost':
      return { ...NO_FIGURES, holds: problems.some(({ code }) => code === 'limit-lost') };
    case 'runner-problem':
      return { ...NO_FIGURES, holds: problems.some(({ code }) => condition.codes.includes(code)) };
    case 'blind': {
      const broker = brokers.find(({ presence }) => presence === 'metrics-missing')?.name ?? null;
      return condition.lacks === 'metrics' ? { ...NO_FIGURES, broker, holds: metricsMissing } : null;
    }
    case 'no-runner':
    case 'label-lost':
      return null;
  }
}

/** Each rule with what each cluster's judgment says of its condition. */
export function readAlertRules(clusters: readonly WatchedCluster[]): AlertRule[] {
  return ALERTS.map((alert) => {
    const { name, severity, meaning, advice, hold, condition, isCapacity } = alert;
    const readings = clusters.flatMap(({ name: cluster, judgment }): AlertReading[] => {
      const figures = figuresOf(alert, judgment);
      return figures ? [{ cluster, ...figures, isSilenced: isCapacity && judgment.isLoaded === true }] : [];
    });
    return {
      name,
      severity,
      meaning,
      advice,
      holdSeconds: DEFAULT_TIMING[hold],
      comparison: condition.kind === 'comparison' ? { is: condition.is, unit: condition.unit } : null,
      readings: readings.sort((a, b) => Number(b.holds) - Number(a.holds)),
    };
  });
}
