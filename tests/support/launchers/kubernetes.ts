import { render } from '../chart/helm';
import { eventually } from '../eventually';
import { startControlPlane } from './control-plane';
import { IMAGE, startKubelets } from './kubelet';

const NAMESPACE = 'load';

function pathOf(apiVersion: string, kind: string): string {
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${NAMESPACE}/${kind.toLowerCase()}s`;
}

/** A namespace that admits only restricted Pods, in which the runner has the chart's Role and nothing else. */
export async function startKubernetes() {
  const plane = await startControlPlane();
  const { call } = plane;
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await call('POST', '/api/v1/namespaces', { metadata: { name: NAMESPACE, labels } });
  const rights = ['service-account', 'launcher-role'].flatMap((name) => ['--show-only', `templates/${name}.yaml`]);
  for (const object of await render(NAMESPACE, { launcher: { enabled: true, namespace: NAMESPACE } }, rights)) {
    await plane.apply(object);
  }
  const kubeconfigOf = async (account: string) => {
    const spec = { expirationSeconds: 7200 };
    const path = `${pathOf('v1', 'ServiceAccount')}/${account}`;
    await eventually(() => call('GET', path));
    const { status } = await call('POST', `${path}/token`, { spec });
    return plane.kubeconfig(status.token, NAMESPACE);
  };
  const kubelets = await startKubelets(plane, NAMESPACE);
  const list = async (kind: 'Job' | 'Pod' | 'Secret') =>
    (await call('GET', pathOf(kind === 'Job' ? 'batch/v1' : 'v1', kind))).items;

  return {
    config: {
      launcher: 'kubernetes',
      count: 2,
      kubernetes: { image: IMAGE, kubeconfig: await kubeconfigOf('kafka-headroom') },
    },
    plane,
    kubeconfigWithoutRole: await kubeconfigOf('default'),
    list,
    async leftovers(): Promise<string[]> {
      const objects = (await Promise.all((['Job', 'Pod', 'Secret'] as const).map(list))).flat();
      return [...objects.map(({ metadata }) => metadata.name), ...kubelets.running()];
    },
    async stop() {
      await kubelets.stop();
      await plane.stop();
    },
  };
}
