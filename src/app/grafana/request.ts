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
    // After a 401 Grafana renews the session and sends the request again. That is safe for a write too: the runner never
    // answers 401, so the first one did not reach it.
    retry: 0,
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
  // A whole error page is no reason that anyone could read.
  return typeof message === 'string' && /^\s*[^\s<]/.test(message) ? ` The answer was: ${message.slice(0, 300)}` : '';
}
