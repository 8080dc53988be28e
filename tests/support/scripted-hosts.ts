/** Pages of node_exporter, cAdvisor and the kubelet, as they read after `seconds` of steady work. */

export interface ScriptedMachine {
  cores?: number;
  busy?: number;
  /** Bytes a second. */
  cards?: Record<string, { received?: number; sent?: number; speed?: number }>;
  mounts?: Record<string, { device: string; size: number; full: number; fstype?: string }>;
  disks?: Record<string, { written?: number; read?: number; busy?: number }>;
  nodename?: string;
  bootSeconds?: number;
  vendor?: string;
  /** Packets a second that EC2 holds back on their way out. */
  heldOut?: number;
}

const line = (name: string, labels: Record<string, string | number>, value: number | undefined) => {
  const pairs = Object.entries(labels).map(([label, text]) => `${label}="${text}"`);
  return value === undefined ? [] : [`${name}${pairs.length > 0 ? `{${pairs}}` : ''} ${value}`];
};

const counter = (seconds: number) => (rate?: number) => (rate === undefined ? undefined : rate * (1e5 + seconds));

export function machinePage(machine: ScriptedMachine, seconds: number): string {
  const { cores = 2, busy, cards = {}, mounts = {}, disks = {}, nodename, bootSeconds, vendor, heldOut } = machine;
  const count = counter(seconds);
  const modes = busy === undefined ? {} : { idle: 0.75 * (1 - busy), iowait: 0.25 * (1 - busy), user: busy };
  return [
    ...Array.from({ length: cores }, (_, cpu) =>
      Object.entries(modes).flatMap(([mode, share]) => line('node_cpu_seconds_total', { cpu, mode }, count(share))),
    ),
    ...Object.entries(cards).flatMap(([device, { received = 0, sent = 0, speed }]) => [
      line('node_network_receive_bytes_total', { device }, count(received)),
      line('node_network_transmit_bytes_total', { device }, count(sent)),
      line('node_network_speed_bytes', { device }, speed),
    ]),
    ...Object.entries(mounts).flatMap(([mountpoint, { device, size, full, fstype = 'ext4' }]) => [
      line('node_filesystem_size_bytes', { device, fstype, mountpoint }, size),
      line('node_filesystem_avail_bytes', { device, fstype, mountpoint }, size * (1 - full)),
    ]),
    ...Object.entries(disks).flatMap(([device, { written, read, busy: share }]) => [
      line('node_disk_written_bytes_total', { device }, count(written)),
      line('node_disk_read_bytes_total', { device }, count(read)),
      line('node_disk_io_time_seconds_total', { device }, count(share)),
    ]),
    nodename ? line('node_uname_info', { nodename, sysname: 'Linux' }, 1) : [],
    vendor ? line('node_dmi_info', { system_vendor: vendor }, 1) : [],
    line('node_boot_time_seconds', {}, bootSeconds),
    line('node_ethtool_bw_out_allowance_exceeded', { device: 'eth0' }, count(heldOut)),
  ]
    .flat()
    .join('\n');
}

export interface ScriptedPod {
  namespace: string;
  pod: string;
  /** Of the container `kafka`. A sidecar is at its own small quota. */
  busyCores?: number;
  quotaCores?: number;
  /** It has a quota, and the container_spec series are dropped. */
  hidesQuota?: boolean;
  throttled?: number;
  claims?: Record<string, { size: number; full: number; requested?: number }>;
}

export function kubeletPage(pods: readonly ScriptedPod[], machineCores: number, seconds: number): string {
  const count = counter(seconds);
  const linesOf = ({ namespace, pod, busyCores, quotaCores, hidesQuota, throttled = 0, claims = {} }: ScriptedPod) => {
    const of = (container: string) => ({ ...(container && { container }), id: `/${pod}/${container}`, namespace, pod });
    const quota = (container: string, cores: number | undefined) => [
      line('container_spec_cpu_period', of(container), 100_000),
      line('container_spec_cpu_quota', of(container), cores && !hidesQuota ? cores * 100_000 : undefined),
      line('container_cpu_cfs_periods_total', of(container), cores && count(10)),
      line('container_cpu_cfs_throttled_periods_total', of(container), cores && count(10 * throttled)),
    ];
    const uses = { kafka: busyCores!, 'jmx-exporter': 0.1, POD: 0, '': busyCores! + 0.1 };
    return [
      ...(busyCores === undefined
        ? []
        : [
            ...Object.entries(uses).map(([container, cores]) =>
              line('container_cpu_usage_seconds_total', { ...of(container), cpu: 'total' }, count(cores)),
            ),
            ...quota('kafka', quotaCores),
            ...quota('jmx-exporter', 0.1),
          ]),
      ...Object.entries(claims).flatMap(([persistentvolumeclaim, { size, full, requested }]) => [
        line('kubelet_volume_stats_capacity_bytes', { namespace, persistentvolumeclaim }, size),
        line('kubelet_volume_stats_available_bytes', { namespace, persistentvolumeclaim }, size * (1 - full)),
        line(
          'kube_persistentvolumeclaim_resource_requests_storage_bytes',
          { namespace, persistentvolumeclaim },
          requested,
        ),
      ]),
    ];
  };
  return [...pods.flatMap(linesOf), line('machine_cpu_cores', {}, machineCores)].flat().join('\n');
}
