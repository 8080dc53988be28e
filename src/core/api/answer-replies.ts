/** What the routes of the planning answers add to the answers themselves, so that a page can draw them. */
import type { Limit } from '../limit/limit';
import type { SizingAnswer } from '../sizing/sizing';

export type SizingReply = SizingAnswer & { /** Without its trials. */ limit: Limit | null };
