import { useTheme2 } from '@grafana/ui';
import type { SVGProps } from 'react';
import { usePalette } from './palette';

/** In pixels, roughly. Text cannot be measured in the report, which has no script. */
export const widthOf = (text: string) => 6.4 * text.length;

/** Text on top of a chart. A halo keeps the lines under it from crossing its letters. */
export function Label({ strong, ...props }: SVGProps<SVGTextElement> & { strong?: boolean }) {
  const palette = usePalette();
  const { typography } = useTheme2();
  return (
    <text
      fontSize={typography.bodySmall.fontSize}
      fontWeight={strong ? typography.fontWeightMedium : undefined}
      fill={palette.text}
      stroke={palette.background}
      strokeWidth={3}
      strokeOpacity={strong ? 1 : 0.6}
      strokeLinejoin="round"
      paintOrder="stroke"
      {...props}
    />
  );
}
