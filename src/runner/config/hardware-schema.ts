import { z } from 'zod';
import { parseCapacityBytes, parseCapacityRate } from '../../core/base/units';
import { type Hardware, PARTITIONS_GUIDELINE } from '../../core/capacity/hardware';
import { parsedBy, textOrNumber } from './values';

const OVER_ZERO = 'must be over 0. Leave it out if it is not known';

const quantity = (parse: (text: string) => number) =>
  textOrNumber.transform(parsedBy(parse)).refine((value) => value > 0, OVER_ZERO);

export const hardwareSchema = z
  .strictObject({
    network: quantity(parseCapacityRate)
      .optional()
      .describe('What the link sustains in each direction, such as 2.5Gbit/s or 300MB/s. Not a cloud\'s "up to".'),
    disk: quantity(parseCapacityBytes).optional().describe('The room for logs, such as 2TB.'),
    sharedDisk: z
      .boolean()
      .optional()
      .describe(
        'The logs share their volume with other programs, as on a laptop. Only their own size then counts, against `disk`.',
      ),
    diskThroughput: quantity(parseCapacityRate).optional().describe('What the disks sustain, such as 250MB/s.'),
    cores: z.number().positive(OVER_ZERO).optional().describe('The processor cores that a broker may use.'),
    partitions: z
      .int()
      .positive(OVER_ZERO)
      .optional()
      .describe(`The guideline for replicas on one broker, which only warns. ${PARTITIONS_GUIDELINE} if left out.`),
    connections: z
      .int()
      .positive(OVER_ZERO)
      .optional()
      .describe('Its max.connections. With bootstrap, Kafka is asked.'),
    pricePerMonth: z.number().positive(OVER_ZERO).optional().describe('What one broker costs, in any currency.'),
  })
  .transform(({ network, disk, diskThroughput, ...rest }): Hardware => ({
    networkBytesPerSecond: network,
    diskBytes: disk,
    diskBytesPerSecond: diskThroughput,
    ...rest,
  }));
