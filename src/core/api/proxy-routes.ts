import { API_PREFIX, type Route, ROUTES } from './routes';

/**
 * The `routes` of plugin.json. Grafana forwards only what a final `*` captures, and that `*` needs a segment to match,
 * so a POST's first segment is part of the route's own address, once alone and once with more after it.
 */
export function proxyRoutes() {
  const routes = Object.values<Route>(ROUTES).map(({ method, path, role }) => {
    const [first = '', ...rest] = path.split('/');
    const fixed = method === 'GET' ? '' : `/${first}`;
    return {
      path: `runner${fixed}${method === 'GET' || rest.length > 0 ? '/*' : ''}`,
      method,
      reqRole: role,
      url: `{{ .JsonData.runnerUrl }}${API_PREFIX}${fixed}`,
      headers: [{ name: 'Authorization', content: 'Bearer {{ .SecureJsonData.runnerToken | orEmpty }}' }],
    };
  });
  return [...new Map(routes.map((route) => [JSON.stringify(route), route])).values()];
}
