import { hardwareSchema } from './hardware-schema';

test.each(['10Gbit/s', '10 Gbps', '10000Mbit/s', '10gbit', '1.25GB/s', '1250 MB/s', '1.25GBps'])(
  '%s is one rate',
  (network) => {
    expect(hardwareSchema.parse({ network }).networkBytesPerSecond).toBe(1.25e9);
  },
);

test.each([
  ['2TB', 2e12],
  ['500GiB', 500 * 2 ** 30],
  ['500Gi', 500 * 2 ** 30],
])('a disk of %s', (disk, bytes) => expect(hardwareSchema.parse({ disk }).diskBytes).toBe(bytes));

test.each([
  ...['10Gb', '10GB', '10Gb/s', '10gb/s', '10G', '10G/s', '10', 10, 'fast', '1,5GB/s', '-1GB/s'].map((value) => [
    'network',
    value,
  ]),
  ...['2T', '2Tb', '2Tbit', 500, '2TB/s'].map((value) => ['disk', value]),
  ['diskThroughput', '250M'],
])('%s: %s is refused, and quoted', (key, value) => {
  const { issues } = hardwareSchema.safeParse({ [key]: value }).error;
  expect(issues).toMatchObject([{ path: [key], message: expect.stringContaining(`"${value}"`) }]);
});

test.each([
  ['network', '0Gbit/s'],
  ['network', 0],
  ['disk', '0TB'],
  ['diskThroughput', '0MB/s'],
  ['cores', 0],
  ['partitions', 0],
  ['connections', 0],
])('%s: %s is no capacity', (key, value) => {
  expect(hardwareSchema.safeParse({ [key]: value }).error.issues).toMatchObject([{ path: [key] }]);
});
