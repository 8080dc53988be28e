import { createHash } from 'node:crypto';
import type { Dashboard } from '@grafana/grafana-foundation-sdk/dashboard';
import { fleetDashboard } from './fleet';
import { onCallDashboard } from './on-call';

/**
 * Leaves out two defaults of the SDK that are not Grafana's, and that no builder can unset. One folds the links and the
 * annotations' switches away into a menu. The other gives a timeline a pager, which takes the room of its rows.
 */
const withoutSdkDefaults = (key: string, value: unknown) =>
  key === 'perPage' || (key === 'placement' && value === 'inControlsMenu') ? undefined : value;

function toJson(dashboard: Dashboard): string {
  const panels = dashboard.panels?.map((panel, index) => ({ ...panel, id: index + 1 }));
  const content = { id: null, ...dashboard, panels };
  // Grafana replaces an imported dashboard only when this number differs, so it follows from the content.
  const revision =
    createHash('sha256').update(JSON.stringify(content, withoutSdkDefaults)).digest().readUIntBE(0, 3) + 1;
  return `${JSON.stringify({ revision, ...content }, withoutSdkDefaults, 2)}\n`;
}

/** The dashboards that ship in `provisioning/` and in the plugin, by their path in either. */
export function dashboardFiles(): Record<string, string> {
  return { 'dashboards/fleet.json': toJson(fleetDashboard()), 'dashboards/on-call.json': toJson(onCallDashboard()) };
}
