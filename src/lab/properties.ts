export type Properties = Record<string, string | number>;

/** A Java properties file. Java reads these as Latin-1 with backslash escapes, so all but plain ASCII is escaped. */
export function formatProperties(properties: Properties): string {
  const escape = (text: string, special: RegExp) =>
    text.replace(special, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return Object.entries(properties)
    .map(([key, value]) => `${escape(key, /[^\w.-]/g)}=${escape(String(value), /[^ -~]|\\|^ /g)}\n`)
    .join('');
}
