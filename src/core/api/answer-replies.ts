/** What the routes of the planning answers add to the answers themselves, so that a page can draw them. */
import type { Forecast } from '../forecast/forecast';
import type { Drift } from '../likeness/drift';
import type { Limit } from '../limit/limit';
import type { SizingAnswer } from '../sizing/sizing';

export type SizingReply = SizingAnswer & { /** Without its trials. */ limit: Limit | null };

export interface ForecastReply extends Forecast {
  /** Whether the line is reached, or likely to be soon enough for a ticket. */
  isDue: boolean;
}

export interface DriftReply extends Drift {
  /** Where a search would renew the limit. Null if that cluster may not be loaded. */
  testCluster: string | null;
}
