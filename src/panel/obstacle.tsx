import { css } from '@emotion/css';
import type { PanelData } from '@grafana/data';
import { Alert } from '@grafana/ui';
import type { ReactNode } from 'react';
import { SERIES } from '../core/cluster/series';
import type { Answers } from './frames';
import { INPUTS, QUERY_LABEL } from './inputs';

const CLUSTER = 'kafka_cluster="$cluster"';
const MAY_BE_ABSENT = ['kafka_cluster', 'alerts', 'full_within'];
const NAMED_CLUSTERS = 5;

const styles = css({
  code: { whiteSpace: 'normal', overflowWrap: 'anywhere' },
  // One click selects all of it, so it need not all be in view.
  'code.whole': { display: 'block', maxHeight: '8em', overflowY: 'auto', userSelect: 'all' },
  ul: { listStyle: 'none', margin: '8px 0' },
});

function say(title: string, body: ReactNode, severity: 'info' | 'error' = 'info') {
  return (
    <Alert title={title} severity={severity} bottomSpacing={0} className={styles}>
      {body}
    </Alert>
  );
}

function sayMissing(missing: typeof INPUTS, isEmpty: boolean) {
  // Google's managed Prometheus takes no pattern on the name, and `or` drops series whose other labels are equal.
  const everything = INPUTS.map(
    ({ key }, index) => `label_replace(${SERIES[key].name}{${CLUSTER}},"${QUERY_LABEL}","${index}","","")`,
  ).join(' or ');
  if (isEmpty) {
    return say(
      'Add a Prometheus query',
      <>
        This one, with the type Both and your cluster&apos;s name, gives all that the panel needs:{' '}
        <code className="whole">{everything}</code>
      </>,
    );
  }
  return say(
    missing.length === 1 ? 'A query is missing' : `${missing.length} queries are missing`,
    <ul>
      {missing.map(({ key, gives, overTime }) => (
        <li key={key}>
          <code>{`${SERIES[key].name}{${CLUSTER}}`}</code> (type {overTime ? 'Both' : 'Instant'}) gives {gives}.
        </li>
      ))}
    </ul>,
  );
}

/** Why nothing can be drawn, or null. Part of the answers would not do: what is left out may be the bad news. */
export function findObstacle({ errors, state }: PanelData, answers: Answers): ReactNode {
  const [error] = errors ?? [];
  if (error || state === 'Error') {
    return say(error?.refId ? `Query ${error.refId} failed` : 'The queries failed', error?.message, 'error');
  }
  if (answers.hasTable) {
    return say('A query has the format Table', 'Set its format to Time series.');
  }
  const missing = INPUTS.filter(({ key, optional }) => !optional && !answers.isAsked(key));
  if (missing.length > 0) {
    return sayMissing(missing, !INPUTS.some(({ key }) => answers.isAsked(key)));
  }
  if (!INPUTS.some(({ key }) => answers.linesOf(key).length > 0)) {
    return say(
      'No data in this time range',
      `Check that the queries pick the cluster with ${CLUSTER}, and that Prometheus scrapes the runner.`,
    );
  }
  const clusters = clustersIn(answers);
  if (clusters.length > 1) {
    const names = clusters.slice(0, NAMED_CLUSTERS).join(', ') + (clusters.length > NAMED_CLUSTERS ? ', …' : '');
    return say(
      `The queries return ${clusters.length} clusters`,
      `The panel draws one. Pick one of ${names} with ${CLUSTER}.`,
    );
  }
  const merged = INPUTS.flatMap(({ key }) =>
    SERIES[key].labels
      .filter(
        (label) => !MAY_BE_ABSENT.includes(label) && answers.linesOf(key).some(({ labels }) => !(label in labels)),
      )
      .map((label) => `The query for ${SERIES[key].name} must keep the label ${label}.`),
  );
  return merged.length > 0 ? say('A query drops a label', merged.join(' ')) : null;
}

export function clustersIn(answers: Answers): string[] {
  return [
    ...new Set(INPUTS.flatMap(({ key }) => answers.linesOf(key).flatMap(({ labels }) => labels.kafka_cluster ?? []))),
  ];
}
