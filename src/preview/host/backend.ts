import type { BackendSrv, BackendSrvRequest } from '@grafana/runtime';
import { Observable } from 'rxjs';

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function send({ url, method = 'GET', data, headers }: BackendSrvRequest, signal: AbortSignal) {
  const body =
    data === undefined
      ? { headers }
      : { body: JSON.stringify(data), headers: { 'content-type': 'application/json', ...headers } };
  const response = await fetch(url, { method, signal, ...body });
  const answer = { status: response.status, statusText: response.statusText, data: parseBody(await response.text()) };
  if (!response.ok) {
    // Grafana rejects with this plain object, not with an Error.
    throw answer;
  }
  return answer;
}

/** The one method of Grafana's backend service that the plugin calls. Unsubscribing cancels the request. */
export const backend = {
  fetch: (request: BackendSrvRequest) =>
    new Observable((subscriber) => {
      const unsubscribed = new AbortController();
      send(request, unsubscribed.signal).then(
        (answer) => {
          subscriber.next(answer);
          subscriber.complete();
        },
        (error) => subscriber.error(error),
      );
      return () => unsubscribed.abort();
    }),
} as unknown as BackendSrv;
