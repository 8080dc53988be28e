import type { GrafanaTheme2, IconName } from '@grafana/data';
import type { State } from '../../core/cluster/conditions/states';
import { STATE_WORDS, stateWordOf } from '../../core/cluster/state-words';

export interface Look {
  word: string;
  icon: IconName;
  tone: 'error' | 'warning' | 'success' | 'info' | 'neutral';
}

/** Each state has a word and an icon of its own, so that color is never the only signal. */
export const STATE_LOOKS: Record<State, Look> = {
  congested: { word: STATE_WORDS.congested, icon: 'fire', tone: 'error' },
  'near-limit': { word: STATE_WORDS['near-limit'], icon: 'exclamation-circle', tone: 'error' },
  degraded: { word: STATE_WORDS.degraded, icon: 'heart-break', tone: 'warning' },
  unknown: { word: STATE_WORDS.unknown, icon: 'question-circle', tone: 'neutral' },
  'low-headroom': { word: STATE_WORDS['low-headroom'], icon: 'exclamation-triangle', tone: 'warning' },
  ok: { word: STATE_WORDS.ok, icon: 'check-circle', tone: 'success' },
};

/** Of one cluster or broker, whose figure tells near its limit from over it. */
export function lookOfState(of: { state: State; bindingResource: Parameters<typeof stateWordOf>[1] }): Look {
  return { ...STATE_LOOKS[of.state], word: stateWordOf(of.state, of.bindingResource) };
}

export function colorOf(tone: Look['tone'], theme: GrafanaTheme2): string {
  return tone === 'neutral' ? theme.colors.text.secondary : theme.colors[tone].text;
}

export const NOT_LIVE: Look = { word: 'Not live', icon: 'history', tone: 'neutral' };
