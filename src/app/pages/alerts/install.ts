import type { DataSourceInstanceSettings } from '@grafana/data';
import { getDataSourceSrv } from '@grafana/runtime';
import type { RuleGroup } from '../../../core/api/alert-replies';
import { callRunner } from '../../api/call-runner';
import { RequestFailure } from '../../api/failure';
import { reasonOf, requestGrafana, statusOf } from '../../grafana/request';

const WRITE_TIMEOUT_SECONDS = 60;

function refusedBy(error: unknown): RequestFailure {
  const advice =
    statusOf(error) === 403
      ? 'Your Grafana role may not do this.'
      : 'Grafana did not take the request. Rules that a provisioning file made can only be changed in that file.';
  return new RequestFailure('refused', `${advice}${reasonOf(error)}`);
}

/** Those that speak PromQL, the default one first. Managed services have types such as grafana-azureprometheus-datasource. */
export function listPrometheusSources(): DataSourceInstanceSettings[] {
  // Every role's page has this list, while the API gives it only to some.
  return getDataSourceSrv()
    .getList()
    .filter(({ type }) => type.includes('prometheus'))
    .sort((a, b) => Number(b.isDefault ?? false) - Number(a.isDefault ?? false));
}

async function ensureFolder(folder: RuleGroup['folder']): Promise<void> {
  try {
    await requestGrafana({ url: `/api/folders/${folder.uid}` });
  } catch (error) {
    // Grafana answers 403 for a folder that does not exist to anyone who may not read all of them.
    if (statusOf(error) !== 404 && statusOf(error) !== 403) {
      throw error;
    }
    await requestGrafana({ url: '/api/folders', method: 'POST', data: folder }, WRITE_TIMEOUT_SECONDS);
  }
}

/** Replaces the whole group, so installing again updates the rules and never doubles them. */
export async function installRules(datasourceUid: string): Promise<RuleGroup> {
  const ruleGroup = await callRunner('ruleGroup', { datasourceUid });
  const { folder, group, body } = ruleGroup;
  const url = `/api/v1/provisioning/folder/${folder.uid}/rule-groups/${encodeURIComponent(group)}`;
  try {
    await ensureFolder(folder);
    // Without this header Grafana would lock the rules against edits in its own pages.
    await requestGrafana(
      { url, method: 'PUT', data: body, headers: { 'X-Disable-Provenance': 'true' } },
      WRITE_TIMEOUT_SECONDS,
    );
  } catch (error) {
    throw refusedBy(error);
  }
  return ruleGroup;
}
