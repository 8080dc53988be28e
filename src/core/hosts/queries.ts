/**
 * The queries for node_exporter's, cAdvisor's, the kubelet's and kube-state-metrics's series. Each holds many parts,
 * names its metrics exactly, and can be asked for a moment or for a range. Their number and length are bounded.
 */
import { formatMatchers, type Matcher } from '../metrics/selector';
import { namePattern } from './name-pattern';
import { PART_LABEL } from './rows';
import { HOST_LABELS, type HostSettings, type Pod } from './targets';

/** VictoriaMetrics refuses a query of over 16,384 bytes. */
const MOST_QUERY_CHARACTERS = 15_000;

type Terms<Part extends string> = Partial<Record<Part, string | false>>;

/** `write` gets a function that gives a pattern for some names. The patterns share what room the rest leaves. */
function queryOf<Part extends string>(
  write: (pattern: (names: readonly string[]) => string) => Terms<Part>,
  only?: readonly string[],
): string {
  const join = (terms: Terms<Part>) =>
    Object.entries(terms)
      .filter(([part]) => only?.includes(part) ?? true)
      .flatMap(([part, term]) => (term ? `label_replace(${term}, "${PART_LABEL}", "${part}", "", "")` : []))
      .join(' or ');
  const bare = join(write(() => '\0')).split('\\u0000');
  const room = (MOST_QUERY_CHARACTERS - bare.join('').length) / Math.max(1, bare.length - 1);
  return join(write((names) => namePattern(names, room)));
}

const is = (label: string, value: string): Matcher => ({ label, operator: '=', value });
const like = (label: string, value: string): Matcher => ({ label, operator: '=~', value });
const unlike = (label: string, value: string): Matcher => ({ label, operator: '!~', value });

const selecting =
  ({ selector }: HostSettings, ...common: Matcher[]) =>
  (name: string, ...own: Matcher[]) =>
    name + formatMatchers([...own, ...common, ...selector]);

/** What passes these also passes a card, or never leaves the machine: loopback, bridges, tunnels, VLANs and pods' ends. */
const VIRTUAL_DEVICES =
  'lo[0-9]*|(veth|docker|br|virbr|vmbr|vnet|cni|cbr|flannel|cali|cilium|lxc|tun|tap|vxlan|vlan|genev|kube|dummy|ifb|azv|gke|ovs|ovn|wg|tailscale|nodelocal|weave|podman|antrea|sit|gre|ip6|erspan).*|eni[0-9a-f]{11}|[0-9a-f]{15}|.+[.][0-9]+';

/** These hold no logs. */
const OTHER_FILESYSTEMS = 'tmpfs|ramfs|devtmpfs|rootfs|overlay|squashfs|erofs|iso9660|vfat|nsfs|autofs|fuse[.].*|shm';

const IDLE = is('mode', 'idle');
const cardsOf = ({ device }: HostSettings) => (device ? is('device', device) : unlike('device', VIRTUAL_DEVICES));
const DISKS = unlike('device', '(loop|ram|zram|fd|sr)[0-9]+');

/**
 * The time from one sample to the next is at most a range ÷ (its samples − 1). Series that have just begun fill only the
 * short ranges. Where the series differ, the slowest quarter counts.
 */
function intervalOf(series: string): string {
  const bounds = [10, 60, 600].map(
    (seconds) =>
      `label_replace(${seconds} / (quantile(0.25, count_over_time(${series}[${seconds}s])) - 1 >= 1), "range", "${seconds}", "", "")`,
  );
  return `min(${bounds.join(' or ')})`;
}

/**
 * A count's growth a second. `rate()` spreads what it saw over the whole range, so a series that began or stopped
 * within it would read as calm, and as busy where it counts idle time.
 */
const slopeOf = (series: string, seconds: number) =>
  `(deriv(${series}[${seconds}s]) >= 0 unless resets(${series}[${seconds}s]) > 0)`;

/** Where to look for containers: in pods, and under Docker by their names. */
export interface ContainerScope {
  pods: readonly Pod[];
  names: readonly string[];
}

function containerSelectors(
  settings: HostSettings,
  { pods, names }: ContainerScope,
  pattern: (names: readonly string[]) => string,
) {
  const namespaces = pods.flatMap(({ namespace }) => namespace ?? []);
  const inNamespaces = namespaces.length === pods.length ? [like('namespace', pattern(namespaces))] : [];
  const podNames = pattern(pods.map(({ name }) => name));
  const ofPods = selecting(settings, like('pod', podNames), ...inNamespaces);
  const ofDocker = selecting(settings, is('pod', ''), like('name', `${pattern(names)}|.*(kafka|broker|redpanda).*`));
  return {
    ofPods,
    ofClaims: selecting(settings, ...inNamespaces),
    // A cluster that is partly in pods is rare, and would double the query.
    ofContainers: pods.length > 0 ? ofPods : ofDocker,
    /** cAdvisor gives a pod's container a new name at each restart. */
    passing: pods.length > 0 ? 'id, image, name' : 'id',
  };
}

export type ContainerPart =
  | 'container-age'
  | 'container-interval'
  | 'quota'
  | 'has-quota'
  | 'machine-cores'
  | 'pod'
  | 'pod-claim'
  | 'claim'
  | 'claim-interval'
  | 'claim-request';

/** Which containers and volume claims there are, where they run and what they may use. */
export function containersQuery(settings: HostSettings, scope: ContainerScope): string {
  return queryOf<ContainerPart>((pattern) => {
    const { ofPods, ofClaims, ofContainers, passing } = containerSelectors(settings, scope, pattern);
    const usage = ofContainers('container_cpu_usage_seconds_total');
    const [quota, period] = ['quota', 'period'].map((name) => ofContainers(`container_spec_cpu_${name}`));
    const quotas = `min without (${passing}) (${quota} / ${period} or ${quota} / 100000)`;
    const hasPods = scope.pods.length > 0;
    return {
      'container-age': `min without (cpu, ${passing}) (time() - timestamp(${usage}))`,
      'container-interval': intervalOf(usage),
      // kube-prometheus drops cAdvisor's container_spec series.
      quota: hasPods ? `${quotas} or ${ofPods('kube_pod_container_resource_limits', is('resource', 'cpu'))}` : quotas,
      'has-quota': `count without (${passing}) (${ofContainers('container_cpu_cfs_periods_total')})`,
      'machine-cores': `${selecting(settings)('machine_cpu_cores')} and on (instance) ${usage}`,
      ...(hasPods && {
        pod: ofPods('kube_pod_info'),
        'pod-claim': ofPods('kube_pod_spec_volumes_persistentvolumeclaims_info'),
        claim: ofClaims('kubelet_volume_stats_capacity_bytes'),
        'claim-interval': intervalOf(ofClaims('kubelet_volume_stats_available_bytes')),
        'claim-request': ofClaims('kube_persistentvolumeclaim_resource_requests_storage_bytes'),
      }),
    };
  });
}

/** One series or a few for each machine, from each of the collectors that are read. */
const signsOfMachine = (settings: HostSettings, ...matchers: Matcher[]) => {
  const select = selecting(settings, ...matchers);
  return [
    select('node_cpu_seconds_total', IDLE),
    select('node_filesystem_size_bytes'),
    select('node_network_transmit_bytes_total'),
    select('node_network_speed_bytes'),
    select('node_disk_io_time_seconds_total'),
  ];
};

/** The instances of node_exporter that have one of these short host names or addresses, or of these values. */
export function machineSearchQuery(settings: HostSettings, hosts: readonly string[], values: readonly string[]) {
  return queryOf<'found'>((pattern) => {
    const host = `(?i)([a-z]+://)?\\[?(${pattern(hosts)})([\\].:].*)?`;
    const underLabels = [...HOST_LABELS, 'pod'].map((label) => like(label, host));
    const signs = [
      ...signsOfMachine(settings, like('instance', host)),
      ...[...underLabels, ...(settings.label ? [like(settings.label, pattern(values))] : [])].flatMap((matcher) =>
        signsOfMachine(settings, matcher).slice(0, 2),
      ),
      selecting(settings)('node_uname_info', like('nodename', host)),
    ];
    return { found: `count by (instance) (${signs.join(' or ')})` };
  });
}

export type MachinePart =
  | 'cores'
  | 'filesystem'
  | 'filesystem-free'
  | 'card'
  | 'speed'
  | 'allowance'
  | 'disk'
  | 'mapper'
  | 'uname'
  | 'vendor'
  | 'boot'
  | 'machine-interval';

/** What these machines are made of. */
export function machinesQuery(settings: HostSettings, instances: readonly string[]): string {
  return queryOf<MachinePart>((pattern) => {
    const select = selecting(settings, like('instance', pattern(instances)));
    const filesystems = (name: string) => select(name, unlike('fstype', OTHER_FILESYSTEMS));
    const sent = select('node_network_transmit_bytes_total', cardsOf(settings));
    const steady = [select('node_cpu_seconds_total', IDLE, is('cpu', '0')), filesystems('node_filesystem_size_bytes')];
    return {
      cores: `count without (cpu, mode) (${select('node_cpu_seconds_total', IDLE)})`,
      filesystem: filesystems('node_filesystem_size_bytes'),
      'filesystem-free': filesystems('node_filesystem_avail_bytes'),
      card: `count without (device) (${sent})`,
      speed: select('node_network_speed_bytes', cardsOf(settings)),
      allowance: `count without (device) (${ALLOWANCES.map((name) => select(name)).join(' or ')})`,
      disk: select('node_disk_io_time_seconds_total', DISKS) + ` or ${select('node_disk_written_bytes_total', DISKS)}`,
      mapper: select('node_disk_device_mapper_info'),
      uname: select('node_uname_info'),
      vendor: `max without (${DMI_DETAILS}) (${select('node_dmi_info')})`,
      boot: select('node_boot_time_seconds'),
      'machine-interval': [...steady, sent].map(intervalOf).join(' or '),
    };
  });
}

const DMI_DETAILS =
  'bios_date, bios_release, bios_version, board_asset_tag, board_serial, board_version, chassis_serial, chassis_version, product_serial, product_sku, product_uuid, product_version';

/** Packets that EC2 has queued or dropped: coming in, going out, and for their number. */
const ALLOWANCES = ['bw_in', 'bw_out', 'pps'].map((name) => `node_ethtool_${name}_allowance_exceeded`);

export type MachineUsePart =
  | 'cpu-idle'
  | 'received'
  | 'sent'
  | 'held-in'
  | 'held-out'
  | 'held-packets'
  | 'total'
  | 'usable'
  | 'disk-read'
  | 'disk-written'
  | 'disk-busy';

export interface MachineUseScope {
  instances: readonly string[];
  /** The labels that tell the machines apart. */
  keyLabels: readonly string[];
  mountpoints: readonly string[];
  disks: readonly string[];
  hasAllowances: boolean;
}

/** What these machines did in the last `seconds`. */
export function machineUseQuery(
  settings: HostSettings,
  scope: MachineUseScope,
  seconds: number,
  only?: readonly string[],
): string {
  const { instances, keyLabels, mountpoints, disks, hasAllowances } = scope;
  const by = (...labels: string[]) => `by (${[...keyLabels, ...labels].join(', ')})`;
  return queryOf<MachineUsePart>((pattern) => {
    const select = selecting(settings, like('instance', pattern(instances)));
    const ofDevices = (name: string, ...devices: Matcher[]) =>
      `max ${by('device')} ${slopeOf(select(name, ...devices), seconds)}`;
    const ofDisks = (name: string) => disks.length > 0 && ofDevices(name, like('device', pattern(disks)));
    const [heldIn, heldOut, heldPackets] = ALLOWANCES.map(
      (name) => hasAllowances && `max ${by('device')} (rate(${select(name)}[${seconds}s])) > 0`,
    );
    // A core that waits for a disk is free for other work. One that the hypervisor has taken is not.
    // These are most of the samples, so they are read once: a reset shows as a share under 0 or far over 1.
    const idle = `(deriv(${select('node_cpu_seconds_total', like('mode', 'idle|iowait'))}[${seconds}s]))`;
    const ofFilesystems = (name: string) =>
      mountpoints.length > 0 &&
      `min ${by('mountpoint')} (last_over_time(${select(name, like('mountpoint', pattern(mountpoints)))}[${seconds}s]))`;
    return {
      'cpu-idle': `min ${by('mode')} (avg without (cpu) ${idle})`,
      received: `${ofDevices('node_network_receive_bytes_total', cardsOf(settings))} > 0`,
      sent: `${ofDevices('node_network_transmit_bytes_total', cardsOf(settings))} > 0`,
      'held-in': heldIn,
      'held-out': heldOut,
      'held-packets': heldPackets,
      // A volume that is about to fill is the one that someone enlarges.
      total: ofFilesystems('node_filesystem_size_bytes'),
      usable: ofFilesystems('node_filesystem_avail_bytes'),
      'disk-read': ofDisks('node_disk_read_bytes_total'),
      'disk-written': ofDisks('node_disk_written_bytes_total'),
      'disk-busy': ofDisks('node_disk_io_time_seconds_total'),
    };
  }, only);
}

export type ContainerUsePart =
  | 'container-cpu'
  | 'container-throttled'
  | 'container-received'
  | 'container-sent'
  | 'container-read'
  | 'container-written'
  | 'claim-total'
  | 'claim-usable';

/** All that it takes to tell how full the volumes are. */
export const VOLUME_PARTS: ReadonlyArray<MachineUsePart | ContainerUsePart> = [
  'total',
  'usable',
  'claim-total',
  'claim-usable',
];

export interface ContainerUseScope extends ContainerScope {
  /** The labels that tell pods and containers apart, without `container`. */
  keyLabels: readonly string[];
  containers: readonly string[];
  claims: readonly string[];
  /** Whether some broker's link, or its disk, is not seen on its machine. */
  needsLink: boolean;
  needsDisk: boolean;
}

/** What these containers and volume claims did in the last `seconds`. */
export function containerUseQuery(
  settings: HostSettings,
  scope: ContainerUseScope,
  seconds: number,
  only?: readonly string[],
): string {
  const { keyLabels, containers, claims, needsLink, needsDisk } = scope;
  const by = (...labels: string[]) => `by (${[...keyLabels, ...labels].join(', ')})`;
  const hasContainers = containers.length > 0;
  return queryOf<ContainerUsePart>((pattern) => {
    const { ofClaims, ofContainers } = containerSelectors(settings, scope, pattern);
    const ofKafka = (name: string) => ofContainers(name, like('container', pattern(containers)));
    const periods = (name: string) => `rate(${ofKafka(`container_cpu_cfs_${name}_total`)}[${seconds}s])`;
    const cards = unlike('interface', VIRTUAL_DEVICES);
    const link = (name: string) =>
      hasContainers && needsLink && `max ${by()} ${slopeOf(ofContainers(name, cards), seconds)}`;
    // A logical volume and the disks under it each count the same bytes.
    const disk = (name: string) =>
      hasContainers && needsDisk && `max ${by('container')} ${slopeOf(ofKafka(name), seconds)}`;
    const ofVolumes = (name: string) =>
      claims.length > 0 &&
      `min ${by('persistentvolumeclaim')} (last_over_time(${ofClaims(name, like('persistentvolumeclaim', pattern(claims)))}[${seconds}s]))`;
    const usage = slopeOf(ofKafka('container_cpu_usage_seconds_total'), seconds);
    return {
      'container-cpu': hasContainers && `max ${by('container')} (sum without (cpu) ${usage})`,
      'container-throttled':
        hasContainers && `max ${by('container')} (${periods('throttled_periods')} / ${periods('periods')}) > 0`,
      'container-received': link('container_network_receive_bytes_total'),
      'container-sent': link('container_network_transmit_bytes_total'),
      'container-read': disk('container_fs_reads_bytes_total'),
      'container-written': disk('container_fs_writes_bytes_total'),
      'claim-total': ofVolumes('kubelet_volume_stats_capacity_bytes'),
      'claim-usable': ofVolumes('kubelet_volume_stats_available_bytes'),
    };
  }, only);
}

export type StrangerPart = 'machine' | 'selected-machine' | 'container' | 'claim';

/**
 * Machines that the cluster's own selector picks, and where `isAnyUnmatched`, a few of all the hosts that there are.
 * They show people what to correct.
 */
export function strangersQuery(
  settings: HostSettings,
  cluster: readonly Matcher[],
  { count, isAnyUnmatched }: { count: number; isAnyUnmatched: boolean },
): string {
  // Of a server's every machine, so no more than a series or two of each.
  const machines = (...matchers: Matcher[]) => {
    const select = selecting(settings, ...matchers);
    const signs = [
      select('node_cpu_seconds_total', IDLE, is('cpu', '0')),
      select('node_filesystem_size_bytes', like('mountpoint', '/|/data.*|.*kafka.*')),
      select('node_network_transmit_bytes_total', like('device', 'eth0|en[ops].*')),
    ];
    return `topk(${count}, count by (instance) (${signs.join(' or ')}))`;
  };
  const select = selecting(settings);
  const containers = select('container_cpu_usage_seconds_total', like('container', 'kafka|broker|redpanda'));
  return queryOf<StrangerPart>(() => ({
    'selected-machine': machines(...cluster),
    ...(isAnyUnmatched && {
      machine: machines(),
      container: `topk(${count}, count by (namespace, pod) (${containers}))`,
      claim: `topk(${count}, count by (namespace, persistentvolumeclaim) (${select('kubelet_volume_stats_capacity_bytes')}))`,
    }),
  }));
}
