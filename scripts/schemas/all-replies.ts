import type { ErrorReply, Health, Readiness } from '../../src/core/api/replies';
import type { Replies } from '../../src/core/api/routes';

/** Every JSON body that the runner sends. */
export interface AllReplies extends Replies {
  health: Health;
  ready: Readiness;
  error: ErrorReply;
}
