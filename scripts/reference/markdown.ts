/** A schema's or a flag's text as it reads in a table's cell, where `<`, `|`, `*` and a line's end would be markup. */
export function prose(text = ''): string {
  const escaped = text.split(/(`[^`]*`)/).map((part, index) => (index % 2 ? part : part.replace(/[<*]/g, '\\$&')));
  return escaped.join('').replace(/\s+/g, ' ');
}

export const code = (text: string) => `\`${text}\``;
export const codes = (texts: readonly string[]) => texts.map(code).join(', ');

export function table(headings: readonly string[], rows: ReadonlyArray<readonly string[]>): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export const link = (heading: string) =>
  `[${heading}](#${heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-')})`;

/** `source` is where to make a change. Empty parts are left out. */
export function page(title: string, source: string, parts: readonly string[]): string {
  const warning = `<!-- Written by "npm run reference" from ${source}. -->`;
  return `${[warning, `# ${title}`, ...parts.filter(Boolean)].join('\n\n')}\n`;
}
