import { type BackendSrv, type BackendSrvRequest, type DataSourceSrv, setDataSourceSrv } from '@grafana/runtime';
import { Observable } from 'rxjs';

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function sendOnce({ url, method = 'GET', data, headers }: BackendSrvRequest, signal: AbortSignal) {
  const body =
    data === undefined
      ? { headers }
      : { body: JSON.stringify(data), headers: { 'content-type': 'application/json', ...headers } };
  const response = await fetch(url, { method, signal, ...body });
  const { ok, status, statusText } = response;
  return { ok, status, statusText, data: parseBody(await response.text()) };
}

/** As in Grafana, a first attempt that gets a 401 is sent again, whatever its method, once the session is renewed. */
async function send(request: BackendSrvRequest, signal: AbortSignal) {
  let answer = await sendOnce(request, signal);
  if (answer.status === 401 && !request.retry) {
    const renewal = await sendOnce({ url: '/api/user/auth-tokens/rotate', method: 'POST' }, signal);
    answer = renewal.ok ? await sendOnce(request, signal) : renewal;
  }
  if (!answer.ok) {
    // Grafana rejects with a plain object, not with an Error, and makes a message of a body that is text.
    const { data } = answer;
    throw { ...answer, data: data && typeof data === 'string' ? { message: data, response: data } : data };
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

/** The one method of Grafana's data source service that the plugin calls. */
export function offerDataSources(sources: object[]): void {
  setDataSourceSrv({ getList: () => [...sources] } as DataSourceSrv);
}
