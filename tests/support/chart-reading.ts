const MULTIPLIERS: Record<string, number> = { k: 1e3, M: 1e6 };

function valueAt(pixel: number, axis: Array<{ label: string; pixel: number }>): number {
  const [first, last] = [axis[0]!, axis.at(-1)!].map((tick) => {
    const [, amount, prefix = ''] = /^([\d.]+) ?([kM])?B?$/.exec(tick.label)!;
    return { value: Number(amount) * (MULTIPLIERS[prefix] ?? 1), pixel: tick.pixel };
  });
  const along = (pixel - first!.pixel) / (last!.pixel - first!.pixel);
  // An axis that starts at zero is linear.
  return first!.value === 0 ? last!.value * along : first!.value * (last!.value / first!.value) ** along;
}

/**
 * Reads the chart's markup as a person reads the chart: against the labels on its axes, without the scales that drew
 * it. It takes text, so that it serves jsdom and Chromium alike.
 */
export function readChart(markup: string) {
  const ticks = (axis: string, coordinate: string) => {
    const [group] = new RegExp(`data-testid="${axis}".*?</g></g>`, 's').exec(markup)!;
    const labels = group.matchAll(new RegExp(`<text[^>]*? ${coordinate}="([^"]+)"[^>]*>([^<]+)`, 'g'));
    return [...labels].map(([, pixel, label]) => ({ label: label!, pixel: Number(pixel) }));
  };
  const [sizes, rates] = [ticks('size-axis', 'x'), ticks('rate-axis', 'y')];
  const spotsIn = (text: string) =>
    [...text.matchAll(/[ML(](-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => ({
      bytes: valueAt(Number(x), sizes),
      rate: valueAt(Number(y), rates),
    }));
  const tags = (testId: string) => markup.match(new RegExp(`<[^<]*data-testid="${testId}"[^>]*>`, 'g')) ?? [];

  return {
    labels: { sizes: sizes.map(({ label }) => label), rates: rates.map(({ label }) => label) },
    /** Where the marks or dots with this test id lie. */
    spots: (testId: string) => tags(testId).flatMap(spotsIn),
    /** What is written on the chart: beside its dots, or along its lines. */
    texts: (testId: 'dot-label' | 'line-label') =>
      [...markup.matchAll(new RegExp(`data-testid="${testId}".*?([^<>]*)</text>`, 'gs'))].map(([, text]) => text),
    /** The stretches of a line, from left to right. */
    lines: (testId: string) => tags(testId).map((tag) => ({ dashed: tag.includes('dasharray'), spots: spotsIn(tag) })),
  };
}
