import { Stack, Text } from '@grafana/ui';
import { LimitsChart } from '../../../charts/region/limits-chart';
import { LookLabel } from '../../../charts/status/look-label';
import type { Look } from '../../../charts/status/looks';
import { inPayload } from '../../../core/planning/compare/brackets';
import {
  type Cell,
  type ComparedPart,
  type Comparison,
  formatChange,
  formatProduceP99,
  formatSpan,
} from '../../../core/planning/compare/compare';
import type { Difference } from '../../../core/planning/compare/differences';
import { capitalized } from '../../../core/base/words';
import { Assumptions } from '../../components/assumptions';
import { type DataColumn, DataTable } from '../../components/data-table';
import { Section } from '../../components/section';
import { Verdict } from '../../components/verdict';

const LOOKS: Record<Comparison['findings'][number]['change'], Look> = {
  higher: { word: 'Higher', icon: 'arrow-up', tone: 'success' },
  lower: { word: 'Lower', icon: 'arrow-down', tone: 'error' },
  mixed: { word: 'Mixed', icon: 'arrows-v', tone: 'warning' },
  same: { word: 'Within noise', icon: 'minus', tone: 'neutral' },
  unknown: { word: 'Cannot tell', icon: 'question-circle', tone: 'neutral' },
};

/** "kafkaVersion" reads as "Kafka version". Kafka's own names have no capitals, and so stay as they are. */
const labelOf = (setting: string) => capitalized(setting.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

function Bracket({ cell, part }: { cell: Cell | null | undefined; part: ComparedPart }) {
  if (!cell) {
    return <Text color="secondary">not tested</Text>;
  }
  return (
    <>
      <div>{formatSpan(cell, part)}</div>
      {cell.change && cell.ratio && (
        <Stack wrap="wrap" columnGap={1} rowGap={0}>
          <LookLabel look={LOOKS[cell.change]} />
          <Text color="secondary">{formatChange(cell.ratio)}</Text>
        </Stack>
      )}
      {cell.produceP99Ms !== null && (
        <Text element="p" color="secondary">{`Produce p99 ${formatProduceP99(cell)}`}</Text>
      )}
    </>
  );
}

export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const { limits, parts, findings, differences, assumptions } = comparison;
  const headers = limits.map(({ name }) => capitalized(name));
  const partColumns: Array<DataColumn<ComparedPart>> = [
    { header: 'At', width: '20%', leads: true, cell: ({ label }) => <Text weight="medium">{label}</Text> },
    ...headers.map((header, at) => ({
      header,
      cell: (part: ComparedPart) => <Bracket cell={part.cells[at]} part={part} />,
    })),
  ];
  const settingColumns: Array<DataColumn<Difference>> = [
    {
      header: 'Setting',
      width: '20%',
      leads: true,
      cell: ({ setting }) => <Text weight="medium">{labelOf(setting)}</Text>,
    },
    ...headers.map((header, at) => ({
      header,
      cell: ({ values }: Difference) => values[at] ?? <Text color="secondary">not set</Text>,
    })),
  ];
  return (
    <>
      <Section title="Did the limit move?">
        {findings.map(({ name, change, summary }) => (
          <Verdict key={name} look={LOOKS[change]} muted={false}>
            {summary}
          </Verdict>
        ))}
        <Text color="secondary" variant="bodySmall">
          Payload per broker, before compression
        </Text>
        <LimitsChart limits={limits.map(({ name, limit }) => ({ name: capitalized(name), limit: inPayload(limit) }))} />
      </Section>
      <Section title="Brackets per broker" dense>
        <DataTable
          label="Brackets"
          columns={partColumns}
          rows={parts}
          keyOf={(part) => `${part.target} ${part.messageBytes}`}
        />
        <Assumptions assumptions={assumptions} open />
      </Section>
      <Section title="What differs in the tests" dense>
        {differences.length > 0 ? (
          <DataTable label="Differences" columns={settingColumns} rows={differences} keyOf={({ setting }) => setting} />
        ) : (
          <Text color="secondary">No setting is known to differ.</Text>
        )}
      </Section>
    </>
  );
}
