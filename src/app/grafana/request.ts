import { getBackendSrv, isFetchError, type BackendSrvRequest } from '@grafana/runtime';
import { firstValueFrom, timeout } from 'rxjs';

/** Grafana's proxy sets no deadline of its own. */
export const READ_TIMEOUT_SECONDS = 8;

/** Any request to Grafana's server. It rejects with Grafana's `{ status, data }`, or with a TimeoutError. */
export async function requestGrafana<T = unknown>(
  request: BackendSrvRequest,
  timeoutSeconds = READ_TIMEOUT_SECONDS,
): Promise<T> {
  const answers = getBackendSrv().fetch<T>({
    // Pages show failures in place, where a toast for each poll would bury them.
    showErrorAlert: false,
    showSuccessAlert: false,
    // After a 401 Grafana renews the login and sends the request again, unless it looks like a repeat already.
    retry: (request.method ?? 'GET') === 'GET' ? 0 : 1,
    ...request,
  });
  return (await firstValueFrom(answers.pipe(timeout(timeoutSeconds * 1000)))).data;
}

export function statusOf(error: unknown): number | null {
  return isFetchError(error) ? error.status : null;
}

/** What Grafana said about a failed request, as a sentence to append. */
export function reasonOf(error: unknown): string {
  const message: unknown = isFetchError(error) ? error.data?.message : undefined;
  return typeof message === 'string' ? ` The answer was: ${message.slice(0, 300)}` : '';
}
