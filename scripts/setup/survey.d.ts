/** What keeps the demo from running on this machine, and what to do about it. Null if nothing does. */
export function whyNoDemo(): string | null;
