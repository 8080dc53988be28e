import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { durably } from '../transactions';
import { DecisionCopier, decisionsCopySchema, decisionsOutlineSchema } from './decisions';
import { RunCopier, runCopySchema, runsOutlineSchema, stopsSchema } from './runs';

/** A runner with an empty disk gets years of runs in many short steps, between which both go on watching. */
const RUNS_AT_ONCE = 25;

/** What a runner has, in brief. */
export const outlineSchema = z.object({ runs: runsOutlineSchema, decisions: decisionsOutlineSchema });
type Outline = z.infer<typeof outlineSchema>;

/** What another has beyond that. */
export const changesSchema = z.object({
  runs: z.array(runCopySchema),
  stops: stopsSchema,
  hasMore: z.boolean(),
  decisions: decisionsCopySchema.nullable(),
});
type Changes = z.infer<typeof changesSchema>;

/** What cannot be measured again by watching: runs, limits, and the record of who did what. */
export class RecordCopier {
  private readonly runs: RunCopier;
  private readonly decisions: DecisionCopier;

  constructor(private readonly db: Database) {
    this.runs = new RunCopier(db);
    this.decisions = new DecisionCopier(db);
  }

  outline(): Outline {
    return this.db.transaction(() => ({ runs: this.runs.outline(), decisions: this.decisions.outline() }))();
  }

  changesSince(outline: Outline): Changes {
    return this.db.transaction(() => {
      const copies = this.runs.copiesFor(outline.runs, RUNS_AT_ONCE);
      // The events come last. They count a run's resumptions, and would make an old copy of it look new.
      return { ...copies, decisions: copies.hasMore ? null : this.decisions.copyFor(outline.decisions) };
    })();
  }

  /** All or nothing. It gives how many limits had to take another id. */
  take({ runs, stops, decisions }: Changes): number {
    const write = () => {
      runs.forEach((run) => this.runs.take(run));
      const moved = decisions ? this.decisions.take(decisions) : 0;
      this.runs.takeStops(stops);
      return moved;
    };
    if (decisions) {
      return durably(this.db, write);
    }
    // A running test is copied every second, which must not wait for the disk.
    return runs.length + Object.keys(stops).length > 0 ? this.db.transaction(write).immediate() : 0;
  }
}
