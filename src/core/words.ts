export const UNKNOWN = 'unknown';

export function orUnknown<T>(value: T | null, format: (known: T) => string): string {
  return value === null ? UNKNOWN : format(value);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
