/** What keeps the real brokers or the scripted fleet from running on this machine, and what to do. Null if nothing does. */
export function whyCannotRun(part: 'lab' | 'fleet'): string | null;
