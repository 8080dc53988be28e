import { DATE_ORDERS } from '../../../core/base/times';
import { parseBrokerCount, parseMoment } from '../../../core/testing/order/typed-order';
import { curveOfCsv, MAX_CSV_BYTES } from '../../../core/testing/replay/csv';
import { type Curve, curveOfHistory, MOST_STEPS } from '../../../core/testing/replay/curve';
import { callRunner } from '../../api/call-runner';
import { usePolled } from '../../api/polling';
import { readText } from '../../shared/files/upload';
import type { Draft } from './draft';

/** The traffic to replay, or why there is none yet. */
export type CurveReading = Curve | string;

async function readCurve(draft: Draft, file?: File): Promise<CurveReading> {
  const { source, sourceCluster, start, end, csvBrokers } = draft;
  if (source === 'file') {
    const brokerCount = csvBrokers.trim() === '' ? undefined : parseBrokerCount(csvBrokers);
    const dateOrder = DATE_ORDERS.find((order) => order === draft.dateOrder);
    return file
      ? curveOfCsv(file.name.slice(-200), await readText(file, MAX_CSV_BYTES), { brokerCount, dateOrder })
      : 'Choose a file.';
  }
  const [fromMs, toMs] = [parseMoment(start, Date.now()), parseMoment(end, Date.now())];
  if (sourceCluster === '' || fromMs >= toMs) {
    return sourceCluster === '' ? 'Choose the cluster to replay.' : 'The start must lie before the end.';
  }
  const history = await callRunner('history', { cluster: sourceCluster, fromMs, toMs, points: MOST_STEPS });
  return curveOfHistory(sourceCluster, history);
}

/** `earlier` is the curve of a run that is run again. A period such as "now-1h" is read once, and then stays. */
export function useCurve(draft: Draft, file: File | undefined, earlier: Curve | undefined): CurveReading {
  const { kind, source, sourceCluster, start, end, csvBrokers, dateOrder } = draft;
  const { answer, failure } = usePolled(
    ['curve', source, sourceCluster, start, end, csvBrokers, dateOrder, file?.name, file?.size, file?.lastModified],
    () => readCurve(draft, file),
    { pollSeconds: false, isTyped: true, enabled: kind === 'replay' && source !== 'earlier' },
  );
  if (source === 'earlier') {
    return earlier ?? 'Choose where the traffic comes from.';
  }
  return failure?.message ?? answer?.value ?? 'It is being read…';
}
