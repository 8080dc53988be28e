/** For tests of the pages about runs. */
import { fireEvent, screen } from '@testing-library/react';
import { answerWith, pass, reply, type Sent } from './app';

export const FLEET = {
  clusters: [
    { name: 'production', loadRefusal: 'Cluster production is only watched.', headroomRatio: 0.8 },
    { name: 'staging', loadRefusal: null, headroomRatio: 0.8, launchers: ['local', 'manual', 'kubernetes'] },
  ],
  running: [],
};

type Routes = Record<string, Parameters<typeof answerWith>[0]>;

export const ok = (body: object) => () => reply(200, body);

/** `routes` is by method and path, such as "POST runs", and may be changed later. */
export function serve(own: Routes) {
  const routes: Routes = {
    'GET clusters': ok(FLEET),
    'GET running': ok({ running: [] }),
    ...own,
  };
  const keyOf = ({ method, path }: Sent) => `${method} ${path}`;
  const sent = answerWith((request) => routes[keyOf(request)]?.(request));
  return {
    routes,
    sent: (key: string) => sent.filter((request) => keyOf(request) === key),
    loseRunner: () => Object.keys(routes).forEach((key) => (routes[key] = () => reply(502))),
  };
}

export const textOf = (name: string | RegExp) => screen.getByRole('region', { name }).textContent;
const button = (name: string) => screen.getByRole<HTMLButtonElement>('button', { name });
export const isDisabled = (name: string) =>
  button(name).disabled || button(name).getAttribute('aria-disabled') === 'true';

export async function press(name: string): Promise<void> {
  fireEvent.click(screen.getAllByRole('button', { name }).at(-1)!);
  await pass(1);
}

export async function fill(label: RegExp, value: string): Promise<void> {
  fireEvent.change(screen.getByLabelText(label), { target: { value } });
  await pass(0.5);
}
