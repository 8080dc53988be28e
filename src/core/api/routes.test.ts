import plugin from '../../plugin.json';
import { runOrderSchema, toRunRequest } from '../testing/order/run-order';
import { proxyRoutes } from './proxy-routes';
import { hasRole } from './roles';
import { toHttp } from './routes';

it('has its proxy routes in plugin.json', () => expect(plugin.routes).toEqual(proxyRoutes()));

it('gives Grafana no two routes that it cannot tell apart', () => {
  const places = proxyRoutes().map(({ method, path }) => `${method} ${path}`);
  expect(places).toEqual([...new Set(places)]);
});

it.each(['None', 'admin', '', null, undefined])('lets the role %j do nothing', (role) =>
  expect(hasRole(role, 'Viewer')).toBe(false),
);

it('keeps names and ids as text in addresses', () => {
  expect(toHttp('runs', { cluster: 'a&page=2', page: undefined }).path).toBe('runs?cluster=a%26page%3D2');
  expect(toHttp('stopRun', { id: '../$&' })).toEqual({ method: 'POST', path: 'runs/..%2F%24%26/stop', body: {} });
});

it("fills in an order, and takes a run's request as an order for the same run", () => {
  const request = toRunRequest(runOrderSchema.parse({ kind: 'search', sizesBytes: [1000, 100, 1000] }), 2, {
    launcher: 'local',
    workers: 4,
  });
  expect(request).toMatchObject({
    sizesBytes: [100, 1000],
    workers: 4,
    workload: { replicationFactor: 2, acks: 'all' },
  });
  expect(toRunRequest(runOrderSchema.parse(request), 5, 1)).toEqual(request);
});
