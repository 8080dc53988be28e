import type { z } from 'zod';
import { lossAnswerSchema } from '../cluster/loss/answer';
import { rollingAnswerSchema } from '../cluster/loss/rolling-answer';
import { safeHoursSchema } from '../planning/cycle/safe-hours-answer';
import { adviceReplySchema } from '../planning/advice/answer';
import { historySchema } from '../planning/history/points';
import { fitAnswerSchema } from '../planning/sizing/fit';
import { alertsSchema, ruleGroupSchema } from './alert-replies';
import { comparisonReplySchema, driftReplySchema, forecastReplySchema, sizingReplySchema } from './answer-replies';
import { clusterDetailSchema, clustersSchema, findingsSchema } from './cluster-replies';
import { explanationSchema } from '../capacity/explanation';
import { estimateReplySchema } from './estimate-reply';
import { downloadSchema, meSchema, pageOf } from './replies';
import {
  auditEventSchema,
  limitRowSchema,
  planSchema,
  runDetailSchema,
  runRowSchema,
  runningSchema,
} from './run-replies';
import type { RouteName } from './routes';

/** What each of ROUTES answers. It is a table of its own, so that the plugin takes only the types. */
export const REPLIES = {
  me: meSchema,
  clusters: clustersSchema,
  cluster: clusterDetailSchema,
  history: historySchema,
  findings: findingsSchema,
  running: runningSchema,
  runs: pageOf(runRowSchema),
  run: runDetailSchema,
  planRun: planSchema,
  startRun: runDetailSchema.describe(
    'As soon as the run has its id. A cluster that then turns out to be in use fails the run, with a `reason`.',
  ),
  stopRun: runDetailSchema.describe('At once. The run stays `running` until it has cleaned up.'),
  resumeRun: runDetailSchema,
  limits: pageOf(limitRowSchema),
  exportLimit: downloadSchema,
  capacityFile: downloadSchema,
  importLimit: limitRowSchema,
  activateLimit: limitRowSchema,
  dismissLimit: limitRowSchema,
  acceptLimit: limitRowSchema,
  events: pageOf(auditEventSchema),
  alerts: alertsSchema,
  ruleFile: downloadSchema,
  ruleGroup: ruleGroupSchema,
  canLose: lossAnswerSchema,
  safeHours: safeHoursSchema,
  rolling: rollingAnswerSchema,
  sizing: sizingReplySchema,
  fit: fitAnswerSchema,
  advice: adviceReplySchema,
  forecast: forecastReplySchema,
  estimate: estimateReplySchema,
  explain: explanationSchema,
  drift: driftReplySchema,
  comparison: comparisonReplySchema,
  runFile: downloadSchema,
} satisfies Record<RouteName, z.ZodType>;

export type Replies = { [Name in RouteName]: z.infer<(typeof REPLIES)[Name]> };
