import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { config } from '@grafana/runtime';
import { useStyles2 } from '@grafana/ui';
import { useLocation } from 'react-router';
import { hasRole, type Role } from '../../core/api/roles';
import manifest from '../../plugin.json';

interface MenuPage {
  name: string;
  path: string;
  role: Role;
  defaultNav?: boolean;
}

const ALL_PAGES = manifest.includes.filter(({ type }) => type === 'page') as MenuPage[];

/** As in Grafana, the app's own entry leads to its default page or its root, and no entry below it may lead there too. */
export const HOME = ALL_PAGES.find(({ defaultNav }) => defaultNav)?.path ?? `/a/${manifest.id}`;
const PAGES = ALL_PAGES.filter(({ path }) => path !== HOME);

const LOGO = `/public/plugins/${manifest.id}/${manifest.info.logos.small}`;

/** As in Grafana, the page of the menu whose path is the longest start of the address. */
export function useMenuPage(): MenuPage | undefined {
  const { pathname } = useLocation();
  return PAGES.filter(({ path }) => pathname.startsWith(path)).sort((a, b) => b.path.length - a.path.length)[0];
}

export function Menu() {
  const styles = useStyles2(getStyles);
  const current = useMenuPage();
  return (
    <nav aria-label="Menu" className={styles.menu}>
      <div className={styles.section}>
        <img src={LOGO} alt="" width={20} height={20} />
        {manifest.name}
      </div>
      {PAGES.filter(({ role }) => hasRole(config.bootData.user.orgRole, role)).map((page) => (
        <a key={page.path} href={page.path} aria-current={page === current ? 'page' : undefined}>
          {page.name}
        </a>
      ))}
    </nav>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  section: css({
    display: 'flex',
    alignItems: 'center',
    gap: theme.spacing(1),
    padding: theme.spacing(1),
    fontWeight: theme.typography.fontWeightMedium,
  }),
  menu: css({
    display: 'grid',
    padding: theme.spacing(1),
    a: {
      padding: theme.spacing(0.75, 1, 0.75, 4.25),
      borderLeft: '2px solid transparent',
      borderRadius: theme.shape.radius.default,
      color: theme.colors.text.secondary,
      '&:hover': { color: theme.colors.text.primary },
      '&[aria-current]': {
        borderLeftColor: theme.colors.action.selectedBorder,
        background: theme.colors.action.selected,
        color: theme.colors.text.primary,
      },
    },
  }),
});
