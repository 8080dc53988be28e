/** What `can-lose --rolling` answers. */
import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { asTyped } from '../../base/shell-words';
import { ratioSchema } from '../../capacity/ratio';
import { lossOutcomeSchema, lossTurnSchema, lossVerdictSchema } from './answer';

const rollingStepSchema = outputObject({ id: 'RollingStep', description: 'Nodes that can be down together.' }, () => ({
  brokers: z.array(z.string()).describe('As `--brokers` takes them: ids, or the names of their metrics.'),
  names: z.array(z.string()).describe('As sentences, pages and alerts call them.'),
  racks: z.array(z.string()),
  controller: z.enum(['standby', 'active']).nullable().describe('Whether one of them is a controller.'),
  ...lossOutcomeSchema.pick({ verdict: true, capacity: true, summary: true, objections: true }).shape,
  fullest: ratioSchema.nullable().describe('The fullest resource of any survivor during the step.'),
}));
export type RollingStep = z.infer<typeof rollingStepSchema>;

export const rollingAnswerSchema = outputObject({ id: 'RollingAnswer' }, () => ({
  verdict: lossVerdictSchema.describe('A yes only if every step is one.'),
  summary: z.string(),
  steps: z.array(rollingStepSchema).describe('In order. Each node that is not left out is in exactly one.'),
  leftOut: z
    .array(z.string())
    .describe('Nodes that are only controllers, of a quorum of one or two, which can never spare one.'),
  until: lossTurnSchema.optional().describe('With a yes for now: when the weekly cycle ends it for some step.'),
  assumptions: z.array(z.string()),
}));
export type RollingAnswer = z.infer<typeof rollingAnswerSchema>;

/** The command that ends with 0 once a step can start. */
export function gateCommand(cluster: string, { brokers }: RollingStep, skipsLoad = false): string {
  const flags = ['--brokers', brokers.join(','), '--wait', '30m', ...(skipsLoad ? ['--skip-load'] : [])];
  return asTyped([
    'kafka-headroom',
    'can-lose',
    ...(cluster.startsWith('-') ? [...flags, '--', cluster] : [cluster, ...flags]),
  ]);
}
