import type { Judgment } from '../../../core/cluster/judge';
import { namingsOf, statusOf } from '../../../core/cluster/status';
import type { Documents } from '../documents';

export function checkDocumentOf(name: string, judgment: Judgment, nowMs: number): Documents['check'] {
  const { utilization, ...rest } = statusOf(name, judgment, nowMs);
  const ratios = { binding: utilization?.binding ?? null, ratios: utilization?.ratios ?? [] };
  return { ...rest, utilization: utilization?.binding.value ?? null, ...ratios, namings: namingsOf(judgment) };
}
