import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import type { PluginPageProps } from '@grafana/runtime';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { useContext, useEffect } from 'react';
import manifest from '../../plugin.json';
import { SetPageName } from './chrome';
import { useMenuPage } from './menu';

/** Stands in for Grafana's PluginPage: the title comes from `pageNav`, or else from the menu. */
export function Page({ pageNav, subTitle, actions, children }: PluginPageProps) {
  const styles = useStyles2(getStyles);
  const menuPage = useMenuPage();
  const setPageName = useContext(SetPageName);
  const name = pageNav?.text;
  useEffect(() => {
    setPageName(name);
    return () => setPageName(undefined);
  }, [name, setPageName]);
  return (
    <>
      <div className={styles}>
        <Stack alignItems="center" justifyContent="space-between" wrap="wrap" columnGap={3} rowGap={1}>
          <Text element="h1">{name ?? menuPage?.name ?? manifest.name}</Text>
          {actions && <Stack wrap="wrap">{actions}</Stack>}
        </Stack>
        {subTitle && <Text color="secondary">{subTitle}</Text>}
      </div>
      {children}
    </>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({ display: 'grid', gap: theme.spacing(1), marginBottom: theme.spacing(2), overflowWrap: 'anywhere' });
