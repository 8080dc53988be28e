import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Badge, Icon, useStyles2, useTheme2 } from '@grafana/ui';
import { colorOf, NOT_LIVE, type Look } from './looks';

/** A word with its icon. `muted` is for what is no longer current, which must lose its color. */
export function LookLabel({ look: { word, icon, tone }, muted = false }: { look: Look; muted?: boolean }) {
  return (
    <span className={useStyles2(getStyles, muted ? 'neutral' : tone)}>
      <Icon name={icon} />
      {word}
    </span>
  );
}

export function NotLiveBadge() {
  // The badge's own gray is too faint to read in the light theme.
  const style = { color: useTheme2().colors.text.primary };
  return <Badge color="darkgrey" style={style} icon={NOT_LIVE.icon} text={NOT_LIVE.word} />;
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) =>
  css({
    display: 'inline-flex',
    alignItems: 'center',
    gap: theme.spacing(0.75),
    verticalAlign: 'bottom',
    whiteSpace: 'nowrap',
    fontWeight: theme.typography.fontWeightMedium,
    color: colorOf(tone, theme),
  });
