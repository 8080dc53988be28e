import { getBackendSrv, isFetchError, type BackendSrvRequest } from '@grafana/runtime';
import { firstValueFrom, timeout, TimeoutError } from 'rxjs';
import { Failure } from '../../core/failure';
import { PLUGIN_ID } from '../settings';

/** Grafana's proxy sets no deadline of its own. */
export const REQUEST_TIMEOUT_SECONDS = 8;

export async function requestGrafana(request: BackendSrvRequest): Promise<unknown> {
  // Pages show failures in place, where a toast for each poll would bury them.
  const answers = getBackendSrv().fetch({ showErrorAlert: false, showSuccessAlert: false, ...request });
  return (await firstValueFrom(answers.pipe(timeout(REQUEST_TIMEOUT_SECONDS * 1000)))).data;
}

/** What a server said about a failed request, as a sentence to append. */
export function reasonOf(error: unknown): string {
  // The first form is the runner's, the second Grafana's.
  const message: unknown = isFetchError(error) ? (error.data?.error?.message ?? error.data?.message) : undefined;
  return typeof message === 'string' ? ` The answer was: ${message.slice(0, 300)}` : '';
}

function explain(error: unknown): Failure {
  if (error instanceof TimeoutError) {
    return new Failure('unreachable', `It did not answer within ${REQUEST_TIMEOUT_SECONDS} s.`);
  }
  if (!isFetchError(error) || error.status <= 0) {
    return new Failure('offline', 'Check your network connection.');
  }
  switch (error.status) {
    case 401:
    case 403:
      return new Failure('refused', `Check that the plugin has the runner's token.${reasonOf(error)}`);
    case 404:
      return new Failure('not-found', `Check the runner's address, and that the app is enabled.${reasonOf(error)}`);
    case 502:
    case 504:
      return new Failure('unreachable', 'Check that it is running, and that the Grafana server can reach its address.');
    default:
      return new Failure('failed', `It answered with status ${error.status}.${reasonOf(error)}`);
  }
}

/**
 * Reads from the runner's API, through the route in plugin.json. Every such answer is an object with the list
 * `listField`, which tells it from a login page or another service at a mistyped address.
 */
export async function getFromRunner<T>(path: string, listField: keyof T & string): Promise<T> {
  const url = `/api/plugin-proxy/${PLUGIN_ID}/runner/${path}`;
  const answer = await requestGrafana({ url, method: 'GET' }).catch((error) => Promise.reject(explain(error)));
  if (!Array.isArray((answer as T | null)?.[listField])) {
    throw new Failure('not-found', "Something else answers at its address. Check the runner's address.");
  }
  return answer as T;
}
