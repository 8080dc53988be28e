import { dateTimeFormat } from '@grafana/data';
import { Badge, Text } from '@grafana/ui';
import type { Ceiling, Limit, Point } from '../../core/limit/limit';
import { awaitsAcceptance } from '../../core/limit/utilization';
import { formatBytes, formatBytesPerSecond, formatCount } from '../../core/units';
import type { ClusterStatus } from '../../core/watch/status';
import type { Workload } from '../../core/workload';
import { Facts } from '../components/facts';
import { Section } from '../components/section';

const atLeast = ({ bound }: Point | Ceiling) => (bound === 'at-least' ? 'at least ' : '');
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const dateOf = (iso: string | undefined) => iso && dateTimeFormat(iso, { format: 'YYYY-MM-DD HH:mm' });

export function factOfPoint(point: Point): [string, string] {
  const rates = `${formatCount(point.messagesPerSecond)} msg/s, ${formatBytesPerSecond(point.bytesPerSecond)}`;
  return [`At ${formatBytes(point.messageBytes)}`, atLeast(point) + rates];
}

function describeCeiling(ceiling: Ceiling | undefined, format: (perSecond: number) => string): string {
  return ceiling ? atLeast(ceiling) + format(ceiling.perSecond) : 'unchecked';
}

function describeWorkload({ acks, replicationFactor, consumerGroups }: Workload): string {
  return `acks=${acks}, replication factor ${replicationFactor}, ${counted(consumerGroups, 'consumer group')}`;
}

function notesOf({ notes = [], points, ceilings = {} }: Limit): string[] {
  const parts: Array<[string, Point | Ceiling | undefined]> = [
    ...points.map((point): [string, Point] => [`At ${formatBytes(point.messageBytes)}`, point]),
    ['Bytes out', ceilings.bytesOut],
    ['Batches', ceilings.batches],
  ];
  return notes.concat(
    parts.flatMap(([name, part]) => [
      ...(part?.note ? [`${name}: ${part.note}`] : []),
      ...(part?.inconsistent ? [`${name}: a lower rate failed where a higher one passed.`] : []),
    ]),
  );
}

export function LimitSection({ status: { limit, limitSource, run } }: { status: ClusterStatus }) {
  if (!limit) {
    return (
      <Section title="Limit per broker">
        <Text color="secondary">
          {run?.request.kind === 'search' ? (
            'There is no limit yet. The search gives one when it completes.'
          ) : (
            <>
              There is no limit yet. Measure one on a test cluster with <code>kafka-headroom search</code>, or name a
              limit file in the runner&apos;s config.
            </>
          )}
        </Text>
      </Section>
    );
  }
  const provisional = awaitsAcceptance(limit);
  const notes = [
    ...(provisional ? ['Measured with short trials, so it can warn but not page until someone accepts it.'] : []),
    ...notesOf(limit),
  ];
  return (
    <Section
      title="Limit per broker"
      badge={provisional && <Badge color="orange" icon="hourglass" text="Provisional" />}
    >
      <Facts
        facts={[
          ...limit.points.map(factOfPoint),
          ['Bytes out', describeCeiling(limit.ceilings?.bytesOut, formatBytesPerSecond)],
          ['Batches', describeCeiling(limit.ceilings?.batches, (perSecond) => `${formatCount(perSecond)}/s`)],
          ['Source', limitSource],
          ['Cluster size', counted(limit.brokerCount, 'broker')],
          ['Workload', limit.workload && describeWorkload(limit.workload)],
          ['Profile', limit.profile],
          ['Measured', dateOf(limit.measuredAt)],
          ['Accepted', dateOf(limit.acceptedAt)],
        ]}
      />
      {notes.map((note, index) => (
        <Text key={index} element="p" color="secondary" variant="bodySmall">
          {note}
        </Text>
      ))}
    </Section>
  );
}
