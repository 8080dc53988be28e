import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';
import { LookLabel } from '../../charts/status/look-label';
import type { Look } from '../../charts/status/looks';

export const NOT_ENOUGH_DATA: Look = { word: 'Not enough data', icon: 'question-circle', tone: 'neutral' };

/** The answer in a word, and then in a sentence. */
export function Verdict({ look, muted, children }: { look: Look; muted: boolean; children: ReactNode }) {
  return (
    <p className={useStyles2(getStyles)}>
      <LookLabel look={look} muted={muted} /> <span>{children}</span>
    </p>
  );
}

const getStyles = (theme: GrafanaTheme2) => css({ margin: 0, '> :first-child': { marginRight: theme.spacing(0.75) } });
