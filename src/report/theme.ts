/**
 * The report's bundle has this file in place of @grafana/ui, of which the charts' parts need only the theme. Each color
 * is a variable of the style sheet, so that one file reads well by day, by night and on paper.
 */
const THEME = {
  // Makes the palette ask for a color by its plain name.
  isDark: true,
  visualization: { getColorByName: (name: string) => `var(--${name})` },
  colors: { text: { primary: 'var(--text)', secondary: 'var(--muted)' }, border: { weak: 'var(--rule)' } },
  components: { panel: { background: 'var(--paper)' } },
  typography: { bodySmall: { fontSize: '12px' } },
};

export const useTheme2 = () => THEME;
