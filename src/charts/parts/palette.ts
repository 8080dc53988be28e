import { useTheme2 } from '@grafana/ui';

export function usePalette() {
  const { visualization, colors, components, isDark } = useTheme2();
  const named = (name: string) => visualization.getColorByName(isDark ? name : `semi-dark-${name}`);
  return {
    named,
    safe: named('green'),
    headroom: named('orange'),
    boundary: named('red'),
    traffic: named('blue'),
    search: named('purple'),
    text: colors.text.primary,
    muted: colors.text.secondary,
    grid: colors.border.weak,
    background: components.panel.background,
  };
}
