import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { More } from './more';

export function Sentences({ label, sentences }: { label: string; sentences: readonly string[] }) {
  const styles = useStyles2(getStyles);
  return (
    sentences.length > 0 && (
      <ul aria-label={label} className={styles}>
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    )
  );
}

export function Assumptions({ assumptions, open }: { assumptions: readonly string[]; open?: boolean }) {
  return (
    assumptions.length > 0 && (
      <More summary="Assumptions" open={open}>
        <Sentences label="Assumptions" sentences={assumptions} />
      </More>
    )
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({ margin: 0, paddingLeft: theme.spacing(2.5), color: theme.colors.text.secondary });
