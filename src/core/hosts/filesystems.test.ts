import { disksUnder, findFilesystems } from './filesystems';
import { byPart, PART_LABEL } from './rows';

const row = (part, labels, value = 1) => ({ labels: { [PART_LABEL]: part, ...labels }, value });

/** Each mount is its device, its size and its used bytes. */
const machine = (mounts, more = []) =>
  byPart([
    ...Object.entries(mounts).flatMap(([mountpoint, [device, size, used]]) => [
      row('filesystem', { mountpoint, device }, size),
      row('filesystem-free', { mountpoint, device }, size - used),
    ]),
    ...more,
  ]);

const ROOT = { '/': ['/dev/sda1', 100, 90] };
const TWO = { ...ROOT, '/srv/a': ['/dev/sdb', 500, 100], '/srv/b': ['/dev/sdc', 600, 300] };
const dir = (path, totalBytes = null) => ({ logDirs: [{ path, totalBytes }] });

test.each([
  ['the deepest mount above the log directory', TWO, dir('/srv/a/logs'), {}, ['/srv/a']],
  ['no mount that only begins alike', TWO, dir('/srv/ab', 100), {}, ['/']],
  ["the one of Kafka's size, where the path is a container's", TWO, dir('/bitnami/data', 600), {}, ['/srv/b']],
  [
    "one under an exporter's /rootfs",
    { '/rootfs/srv/a': TWO['/srv/a'], ...ROOT },
    dir('/srv/a/x'),
    {},
    ['/rootfs/srv/a'],
  ],
  [
    'not an empty /data, while the logs are large',
    { ...ROOT, '/data': ['/dev/sdb', 900, 2] },
    { logBytes: 80 },
    {},
    ['/'],
  ],
  ['a bind mount once', { '/data': ['/dev/sdb', 9, 2], '/mnt/data': ['/dev/sdb', 9, 2] }, {}, {}, ['/data']],
  ['none of two that are alike', TWO, {}, {}, []],
  ["none of a pod's node", { ...ROOT, '/data': ['/dev/sdb', 900, 2] }, {}, { isInPod: true }, []],
  [
    "none of several brokers' own",
    { '/kafka-1': ['/dev/sdb', 9, 2], '/kafka-2': ['/dev/sdc', 9, 8] },
    {},
    { isShared: true },
    [],
  ],
])('the logs are on %s', (_what, mounts, broker, situation, wanted) => {
  const { filesystems } = findFilesystems(machine(mounts), broker, { mountpoints: [], ...situation });
  expect(filesystems.map(({ mountpoint }) => mountpoint)).toEqual(wanted);
});

test.each([
  ['/dev/nvme1n1p2', ['nvme0n1', 'nvme1n1'], ['nvme1n1']],
  ['/dev/nvme1n1', ['nvme0n1', 'nvme1n1'], ['nvme1n1']],
  ['/dev/xvdf1', ['xvda', 'xvdf'], ['xvdf']],
  ['/dev/md0', ['md0', 'sda', 'sdb'], ['md0']],
  ['/dev/mapper/vg-logs', ['dm-0', 'dm-1', 'sda'], ['dm-1']],
  ['/dev/root', ['sda'], ['sda']],
  ['filer:/logs', ['sda'], []],
])('under %s, of %j, lies %j', (device, disks, wanted) => {
  const more = [
    ...disks.map((one) => row('disk', { device: one })),
    row('mapper', { name: 'vg-logs', device: 'dm-1' }),
  ];
  expect(disksUnder(machine({ '/data': [device, 9, 1] }, more), [{ device }])).toEqual(wanted);
});
