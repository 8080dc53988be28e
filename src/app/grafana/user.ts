import { config } from '@grafana/runtime';
import { hasRole, type Role } from '../../core/api/roles';

/** Decides only what is offered. Grafana's proxy and the runner decide what is allowed. */
export function userIs(least: Role): boolean {
  return hasRole(config.bootData.user.orgRole, least);
}
