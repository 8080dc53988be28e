import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { resourceNameSchema } from '../capacity/ratio';

const alertReadingSchema = outputObject({ id: 'AlertReading' }, () => ({
  cluster: z.string(),
  broker: z.string().nullable().describe('The worst broker, where the figure is per broker.'),
  resource: resourceNameSchema.optional().describe('The resource that the alert would name, and give advice for.'),
  value: z.number().nullable(),
  threshold: z.number().nullable(),
  holds: z
    .boolean()
    .nullable()
    .describe(
      'Whether the condition is met now. The alert fires only once that has lasted. Null if the runner cannot tell.',
    ),
  isSilenced: z.boolean().describe('A load test on this cluster silences the alert.'),
}));
export type AlertReading = z.infer<typeof alertReadingSchema>;

const alertRuleSchema = outputObject({ id: 'AlertRule' }, () => ({
  name: z.string(),
  severity: z.enum(['critical', 'warning']),
  meaning: z.string().describe('When it fires, in words.'),
  advice: z.string(),
  holdSeconds: z.number(),
  comparison: z
    .object({ is: z.enum(['over', 'under']), unit: z.enum(['ratio', 'seconds', 'count']) })
    .nullable()
    .describe('How to read `value` and `threshold`. Null for a rule without figures.'),
  readings: z
    .array(alertReadingSchema)
    .describe('One for each cluster, those that hold first. Empty for the rules about the runner itself.'),
}));
export type AlertRule = z.infer<typeof alertRuleSchema>;

export const alertsSchema = outputObject({ id: 'Alerts' }, () => ({
  rules: z.array(alertRuleSchema),
}));

export const ruleGroupSchema = outputObject(
  {
    id: 'RuleGroup',
    description:
      'To install: create `folder` with `POST /api/folders` unless it exists, then send `body` with `X-Disable-Provenance` to `PUT /api/v1/provisioning/folder/<folder.uid>/rule-groups/<group>`.',
  },
  () => ({
    folder: z.object({ uid: z.string(), title: z.string() }),
    group: z.string(),
    body: z.object({
      title: z.string(),
      folderUid: z.string(),
      interval: z.number(),
      rules: z.array(z.object({ uid: z.string(), title: z.string() })),
    }),
  }),
);
export type RuleGroup = z.infer<typeof ruleGroupSchema>;
