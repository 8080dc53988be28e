/** Renders the app in jsdom, with `fetch` answered by the test. The caller turns on jest's fake timers. */
import { config, locationService, setBackendSrv, type PluginPageProps } from '@grafana/runtime';
import { act, render } from '@testing-library/react';
import { Route, Routes } from 'react-router';
import { App } from '../../src/app/app';
import { backend, offerDataSources } from '../../src/preview/host/backend';
import { HostRouter } from '../../src/preview/host/router';

// Outside Grafana, the package's own PluginPage drops everything but its children. Import this file before any page.
jest.mock('@grafana/runtime', () => ({
  ...jest.requireActual('@grafana/runtime'),
  PluginPage: ({ pageNav, subTitle, actions, children }: PluginPageProps) => (
    <>
      <h1>{pageNav?.text}</h1>
      {subTitle}
      {actions}
      {children}
    </>
  ),
}));

const APP = '/a/headroom-kafka-app';
const PROXY = '/api/plugin-proxy/headroom-kafka-app/runner/';

export interface Sent {
  method: string;
  /** Under the plugin's proxy, such as "runs/7". Grafana's own routes begin with a slash. */
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: unknown;
}

export const never = () => new Promise<never>(() => undefined);

/** A 403 is by default the one that Grafana's proxy gives for a role that is too low. */
export const reply = (
  status: number,
  body: unknown = status === 403 ? { message: 'plugin proxy route access denied' } : '',
) => ({
  status,
  ok: status < 400,
  text: async () => (typeof body === 'string' ? body : JSON.stringify(body)),
});

/** One of the runner's own errors. */
export const refusal = (status: number, code: string, message: string) => reply(status, { error: { code, message } });

type Reply = ReturnType<typeof reply>;

/** Returns the list that requests are added to. Whatever `answer` has no reply to stays unanswered. */
export function answerWith(answer: (sent: Sent) => Reply | Promise<Reply> | undefined): Sent[] {
  const all: Sent[] = [];
  setBackendSrv(backend);
  offerDataSources([]);
  const fetch = async (url: string, { method = 'GET', headers = {}, body }: Partial<Sent> = {}) => {
    if (url.endsWith('.svg')) {
      return never();
    }
    const { pathname, searchParams } = new URL(url, 'http://grafana');
    const query = Object.fromEntries(searchParams);
    const sent = { method, path: pathname.replace(PROXY, ''), query, headers, body: body && JSON.parse(String(body)) };
    all.push(sent);
    return answer(sent) ?? never();
  };
  Object.assign(globalThis, { fetch });
  return all;
}

export async function pass(seconds: number): Promise<void> {
  for (let passed = 0; passed < seconds; passed += 0.5) {
    await act(() => jest.advanceTimersByTimeAsync(500));
  }
}

export function signIn(orgRole: string): void {
  Object.assign(config.bootData.user, { orgRole });
}

/** `openApp('/runs?page=2', { role: 'Viewer' })` */
export async function openApp(address = '', { role = 'Admin', runnerUrl = 'http://runner:9464' } = {}): Promise<void> {
  signIn(role);
  locationService.push(APP + address);
  const props = { meta: { jsonData: { runnerUrl } } } as Parameters<typeof App>[0];
  render(
    <HostRouter>
      <Routes>
        <Route path={`${APP}/*`} element={<App {...props} />} />
      </Routes>
    </HostRouter>,
  );
  await pass(1);
}
