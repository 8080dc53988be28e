import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import type { PluginPageProps } from '@grafana/runtime';
import { Badge, Button, LinkButton, Stack, Text, useStyles2, useTheme2 } from '@grafana/ui';
import manifest from '../../plugin.json';

function switchTheme(name: string) {
  const url = new URL(location.href);
  url.searchParams.set('theme', name);
  location.assign(url);
}

/** Stands in for Grafana's navigation and page header. */
export function Page({ subTitle, actions, children }: PluginPageProps) {
  const styles = useStyles2(getStyles);
  const otherTheme = useTheme2().isDark ? 'light' : 'dark';
  return (
    <div className={styles.window}>
      <nav className={styles.bar}>
        <Badge color="darkgrey" text="Preview" tooltip="The built plugin, hosted without Grafana" />
        {manifest.includes.map(({ name, path }) => (
          <LinkButton key={path} href={path} variant="secondary" fill="text" size="sm">
            {name}
          </LinkButton>
        ))}
        <Stack grow={1} justifyContent="flex-end">
          <Button
            icon="adjust-circle"
            variant="secondary"
            fill="text"
            size="sm"
            tooltip={`Switch to the ${otherTheme} theme`}
            onClick={() => switchTheme(otherTheme)}
          />
        </Stack>
      </nav>
      <main className={styles.page}>
        <header className={styles.header}>
          <Stack alignItems="center" gap={2}>
            <img src={`/public/plugins/${manifest.id}/${manifest.info.logos.small}`} alt="" width={32} height={32} />
            <Text element="h1">{manifest.name}</Text>
            <Stack grow={1} justifyContent="flex-end">
              {actions}
            </Stack>
          </Stack>
          {subTitle && <Text color="secondary">{subTitle}</Text>}
        </header>
        {children}
      </main>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  window: css({ minHeight: '100vh', background: theme.colors.background.primary }),
  bar: css({
    display: 'flex',
    alignItems: 'center',
    gap: theme.spacing(1),
    padding: theme.spacing(1, 2),
    borderBottom: `1px solid ${theme.colors.border.weak}`,
  }),
  page: css({ padding: theme.spacing(2), [theme.breakpoints.up('md')]: { padding: theme.spacing(3, 4) } }),
  header: css({ display: 'grid', gap: theme.spacing(1), marginBottom: theme.spacing(2) }),
});
