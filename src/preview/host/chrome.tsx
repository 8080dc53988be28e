import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { config } from '@grafana/runtime';
import { Badge, Icon, IconButton, useStyles2, useTheme2 } from '@grafana/ui';
import { createContext, useEffect, useState, type ReactNode } from 'react';
import manifest from '../../plugin.json';
import { HOME, Menu, useMenuPage } from './menu';

/** How a page below one of the menu's adds itself to the breadcrumbs. */
export const SetPageName = createContext<(name: string | undefined) => void>(() => undefined);

function switchTheme(name: string) {
  const url = new URL(location.href);
  url.searchParams.set('theme', name);
  location.assign(url);
}

/** Stands in for Grafana's menu and top bar. The menu is docked in a wide window, and folded away in a narrow one. */
export function Chrome({ children }: { children: ReactNode }) {
  const [isOpen, setIsOpen] = useState(false);
  const [pageName, setPageName] = useState<string>();
  const styles = useStyles2(getStyles, isOpen);
  const otherTheme = useTheme2().isDark ? 'light' : 'dark';
  const menuPage = useMenuPage();
  const crumbs = [{ name: manifest.name, path: HOME }, ...(menuPage ? [menuPage] : [])];
  const last = pageName ?? crumbs.pop()?.name;
  useEffect(() => void (document.title = `${last} - ${manifest.name}`), [last]);
  return (
    <div className={styles.window}>
      <header className={styles.bar}>
        <IconButton
          className={styles.toggle}
          name="bars"
          aria-label="Menu"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
        <nav aria-label="Breadcrumbs" className={styles.crumbs}>
          {crumbs.map(({ name, path }) => (
            <span key={name}>
              <a href={path}>{name}</a> <Icon name="angle-right" />{' '}
            </span>
          ))}
          <span aria-current="page">{last}</span>
        </nav>
        <Badge color="darkgrey" text={`Preview as ${config.bootData.user.orgRole}`} />
        <IconButton
          name="adjust-circle"
          tooltip={`Switch to the ${otherTheme} theme`}
          onClick={() => switchTheme(otherTheme)}
        />
      </header>
      <div className={styles.side} onClick={() => setIsOpen(false)}>
        <Menu />
      </div>
      <SetPageName.Provider value={setPageName}>
        <main className={styles.main}>{children}</main>
      </SetPageName.Provider>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2, isOpen: boolean) => {
  const docked = theme.breakpoints.up('xl');
  const border = `1px solid ${theme.colors.border.weak}`;
  return {
    window: css({
      display: 'grid',
      gridTemplate: '"bar" auto "side" auto "main" 1fr / minmax(0, 1fr)',
      minHeight: '100vh',
      background: theme.colors.background.primary,
      [docked]: { gridTemplate: '"side bar" auto "side main" 1fr / 220px minmax(0, 1fr)' },
    }),
    bar: css({
      gridArea: 'bar',
      display: 'flex',
      alignItems: 'center',
      gap: theme.spacing(1.5),
      padding: theme.spacing(1, 2),
      borderBottom: border,
      whiteSpace: 'nowrap',
    }),
    toggle: css({ [docked]: { display: 'none' } }),
    crumbs: css({
      flexGrow: 1,
      overflow: 'hidden',
      textOverflow: 'ellipsis',
      'a, svg': { color: theme.colors.text.secondary },
      [theme.breakpoints.down('sm')]: { 'span:not(:last-child)': { display: 'none' } },
    }),
    side: css({
      gridArea: 'side',
      display: isOpen ? 'block' : 'none',
      borderBottom: border,
      [docked]: { display: 'block', borderRight: border, borderBottom: 0 },
    }),
    main: css({
      gridArea: 'main',
      padding: theme.spacing(2),
      [theme.breakpoints.up('md')]: { padding: theme.spacing(3, 4, 4) },
    }),
  };
};
