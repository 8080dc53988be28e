import { type Command, InvalidArgumentError } from 'commander';
import { type EstimateReply, estimateReplyOf } from '../../../core/api/estimate-reply';
import { formatBytesPerSecond } from '../../../core/base/units';
import { capitalized, orUnknown } from '../../../core/base/words';
import { DEFAULT_ESTIMATE_DAYS, hasFigures } from '../../../core/capacity/estimate';
import { factsOfEstimate, nameInEstimate } from '../../../core/capacity/estimate-words';
import { RESOURCES } from '../../../core/capacity/resources';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { plotCost } from '../output/cost-plot';
import { bullets, printJson, printText } from '../output/print';
import { readingAlone } from '../output/reading-progress';
import { withQuietProgress } from '../output/progress-line';
import { formatTime, renderTable } from '../output/table';

const EXAMPLES = `
It only reads Prometheus. Rates are per broker, at the present mix of messages and readers. It exits with 1 if history
gives no figure at all, or if it contradicts the cluster's limit.

Examples:
  kafka-headroom estimate production
  kafka-headroom estimate production --days 90 --json`;

const MOST_DAYS = 366;

function parseDays(text: string): number {
  const days = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (!(days >= 1 && days <= MOST_DAYS)) {
    throw new InvalidArgumentError(`Give a whole number of days, from 1 to ${MOST_DAYS}.`);
  }
  return days;
}

function report(name: string, estimate: EstimateReply): string {
  const { summary, binding, unseen, problems, comparison, evidence } = estimate;
  const plottable = evidence.costs.filter(({ points }) => points.length > 0);
  const plotted = plottable.find(({ resource }) => resource === binding) ?? plottable[0];
  const rows = evidence.costs.map(({ resource, likely, atMost }) => [
    capitalized(nameInEstimate(resource)),
    orUnknown(likely, formatBytesPerSecond),
    orUnknown(atMost, formatBytesPerSecond),
  ]);
  const messagesOf = (some: EstimateReply['problems']) => some.map(({ message }) => message);
  const hints = evidence.from === null ? [] : unseen.map((each) => `${RESOURCES[each].label}: ${RESOURCES[each].hint}`);
  const parts = [
    `${name}: ${summary}`,
    bullets('Warning:', messagesOf(comparison?.contradictions ?? [])),
    bullets(
      'Evidence:',
      factsOfEstimate(estimate, formatTime).map((fact) => fact.join(': ')),
    ),
    plotted && plotCost(plotted),
    rows.length > 0 && renderTable(['Resource', 'Likely full at', 'At the latest'], rows),
    bullets('To see the rest:', hints),
    bullets('Remarks:', messagesOf(problems.filter(({ message }) => message !== summary))),
  ];
  return parts.filter(Boolean).join('\n\n');
}

async function estimate({ config, store, json }: Context, name: string, { days }: { days: number }): Promise<void> {
  const [{ clusterConfig }, { limitStatusOf }, { Estimator }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/limit-memory'),
    import('../../watching/estimator'),
  ]);
  const cluster = clusterConfig(config, name);
  const { limit } = await limitStatusOf(config, name, store());
  const estimating = new Estimator(config, cluster, store, readingAlone(name)).estimate(days);
  const answer = estimateReplyOf(await withQuietProgress(`Reading the history of ${name}`, estimating), limit);
  process.exitCode = hasFigures(answer) && !answer.comparison?.contradictions.length ? 0 : 1;
  return json ? printJson<'estimate'>({ cluster: name, ...answer }) : printText(report(name, answer));
}

export function registerEstimate(program: Command): void {
  const command = program
    .command('estimate')
    .description("give a range for a cluster's limit from its own history, without a load test")
    .argument('<cluster>', 'a name from the config, or from check --all')
    .option('--days <count>', 'how far back to read', parseDays, DEFAULT_ESTIMATE_DAYS)
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), estimate);
}
