import { z } from 'zod';
import { ROLES } from '../core/api/roles';

// Strict, so that a route which uses a feature that the preview does not follow is an error and not a silent pass.
export const routeSchema = z.strictObject({
  path: z.string(),
  method: z.string().optional(),
  /** Grafana itself checks nothing if this is missing or misspelled. */
  reqRole: z.enum(ROLES),
  url: z.string(),
  headers: z.array(z.strictObject({ name: z.string(), content: z.string() })).default([]),
});

export type Route = z.infer<typeof routeSchema>;

export interface Settings {
  enabled: boolean;
  jsonData: Record<string, unknown>;
  secureJsonData: Record<string, string>;
}

/** What a final `*` captures, '' without one, or null if the path does not match. Segments match whole. */
function capture(pattern: string, path: string): string | null {
  const segments = path.replace(/\/$/, '').split('/');
  const wanted = pattern.split('/');
  const open = wanted.at(-1) === '*';
  const fixed = open ? wanted.slice(0, -1) : wanted;
  const rest = segments.slice(fixed.length);
  const matches = fixed.every((part, at) => (part.startsWith(':') ? segments[at] : part === segments[at]));
  return matches && open === rest.length > 0 ? rest.join('/') : null;
}

/** The first route that matches both method and path decides. Only its capture is forwarded. */
export function matchRoute(routes: Route[], method: string, path: string): { route: Route; rest: string } | null {
  for (const route of routes) {
    const rest = capture(route.path, path);
    if (rest !== null && (!route.method || route.method === '*' || route.method === method)) {
      return { route, rest };
    }
  }
  return null;
}

/** The part of Go's templates that routes use: a setting, optionally piped to `orEmpty`. */
export function renderTemplate(template: string, settings: Settings): string {
  return template.replace(/{{(.*?)}}/g, (action, inside: string) => {
    const [, store, key, orEmpty] = /^\s*\.(JsonData|SecureJsonData)\.(\w+)\s*(\|\s*orEmpty\s*)?$/.exec(inside) ?? [];
    if (key === undefined) {
      throw new Error(`The preview host cannot render ${action}.`);
    }
    const value = (store === 'JsonData' ? settings.jsonData : settings.secureJsonData)[key];
    return String(value ?? (orEmpty ? '' : '<no value>'));
  });
}
