import { useEffect, useRef } from 'react';
import type { Running } from '../../../core/api/run-replies';
import type { Answer } from '../../api/polling';
import { userIs } from '../../grafana/user';
import { annotate, type MadeAnnotations } from './annotate';

const RETRY_MS = 30_000;

/**
 * The runner cannot reach Grafana, so the browsers of Editors keep its runs' annotations. A failure is not shown: it
 * harms no test, and the work is tried again.
 */
export function useAnnotations(answer: Answer<Running> | null): void {
  const triedAtMs = useRef(new Map<string, number>());
  const made = useRef<MadeAnnotations>(new Map());
  useEffect(() => {
    if (!answer || !userIs('Editor')) {
      return;
    }
    const { running, annotationsToClose } = answer.value;
    for (const run of [...running.filter(({ annotation }) => !annotation), ...annotationsToClose]) {
      const task = `${run.id} ${run.endedAt}`;
      if (Date.now() - (triedAtMs.current.get(task) ?? -Infinity) > RETRY_MS) {
        triedAtMs.current.set(task, Date.now());
        annotate(run, made.current).catch(() => undefined);
      }
    }
  }, [answer]);
}
