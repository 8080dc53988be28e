import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { PluginPage } from '@grafana/runtime';
import { useStyles2 } from '@grafana/ui';
import { createContext, useContext, useMemo, type ReactNode } from 'react';

/** What every page shows above its content. */
export const BannerSlot = createContext<ReactNode>(null);

interface Props {
  /** For a page below one of the menu's, such as a cluster or a run. Grafana titles those in the menu itself. */
  title?: string;
  subTitle?: ReactNode;
  /** Beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

/** Children are stacked with a gap. They can use `@container` queries, since Grafana's menu takes a varying width. */
export function Page({ title, subTitle, actions, children }: Props) {
  const styles = useStyles2(getStyles);
  const pageNav = useMemo(() => (title === undefined ? undefined : { text: title }), [title]);
  return (
    <PluginPage pageNav={pageNav} subTitle={subTitle} actions={actions}>
      <div className={styles}>
        {useContext(BannerSlot)}
        {children}
      </div>
    </PluginPage>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(2), containerType: 'inline-size' });
