import { describeReplay } from '../core/testing/replay/outcome';
import type { Report } from '../core/testing/report/report';
import type { RunRequest } from '../core/testing/run';
import { kafkaVersionOf } from '../core/testing/run-words';
import { describeVariant } from '../core/testing/study';
import { formatBytes, formatBytesPerSecond, formatSetSeconds } from '../core/base/units';
import { describeWorkload } from '../core/capacity/workload';
import { type Fact, Facts, Section } from './parts';

function factsOfRequest(request: RunRequest): Fact[] {
  if (request.kind === 'search') {
    return [
      ['Sizes', request.sizesBytes.map(formatBytes).join(', ')],
      ['Profile', request.profile],
      ['Strategy', request.strategy],
      ['Soak', request.soakSeconds ? formatSetSeconds(request.soakSeconds) : undefined],
      ['In a study, with', request.study && describeVariant(request.study)],
    ];
  }
  if (request.kind === 'replay') {
    return [['Period', describeReplay(request)]];
  }
  const { bytesPerSecond, messageBytes, durationSeconds } = request;
  const rate = bytesPerSecond === 'max' ? 'Full speed' : `${formatBytesPerSecond(bytesPerSecond)} in all`;
  return [['Load', `${rate}, in messages of ${formatBytes(messageBytes)}, for ${formatSetSeconds(durationSeconds)}`]];
}

export function Setup({ report: { run, limit } }: { report: Report }) {
  const { kafkaVersion = kafkaVersionOf(run), brokerSettings = {} } = limit?.fingerprint ?? {};
  return (
    <div className="pair">
      <Section title="Workload">
        <Facts
          facts={[
            ...factsOfRequest(run.request),
            ['Traffic', describeWorkload(run.request.workload)],
            ['Workers', run.request.workers],
          ]}
        />
      </Section>
      <Section title="Fingerprint">
        <Facts
          facts={[
            ['Cluster id', run.clusterId],
            ['Brokers', run.brokerCount],
            ['Kafka', kafkaVersion],
            ...Object.entries(brokerSettings),
          ]}
        />
      </Section>
    </div>
  );
}
