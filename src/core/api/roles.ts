/** Grafana's organization roles, least first. Viewers read, Editors start and stop runs, Admins change limits. */
export const ROLES = ['Viewer', 'Editor', 'Admin'] as const;
export type Role = (typeof ROLES)[number];

/** Takes any text, because Grafana also has the role `None`. What is not one of the three may do nothing. */
export function hasRole(role: string | null | undefined, least: Role): boolean {
  return ROLES.findIndex((known) => known === role) >= ROLES.indexOf(least);
}
