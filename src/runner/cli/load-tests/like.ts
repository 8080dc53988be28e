import type { Command } from 'commander';
import { Failure } from '../../../core/base/failure';
import { findDrift } from '../../../core/planning/drift/drift';
import type { Imitation } from '../../../core/planning/drift/similar-search';
import { spellSizes } from '../../../core/testing/order/typed-order';
import { formatBytes } from '../../../core/base/units';
import { flagOf } from '../arguments';
import type { Context } from '../context';
import { bullets, printable } from '../output/print';
import { DEFAULT_LOOK, lookAt } from '../watching/look';

/** As the flags that say the same. */
export function describeImitation({ sizesBytes, workload }: Imitation): string {
  const flags = Object.entries(workload).map(([key, value]) => `${flagOf(key)} ${value}`);
  return [`--sizes ${spellSizes(sizesBytes)}`, ...flags].join(' ');
}

export function addLikeOption(command: Command): Command {
  return command.option(
    '--like <cluster>',
    "take sizes, batches, requests and readers from that cluster's traffic now",
  );
}

/** A search's options, with what `--like` finds in place of those that were not given. */
export async function withLikeOption<Options extends { like?: string; sizes: number[]; producersPerBroker?: number }>(
  context: Context,
  options: Options,
  command: Command,
): Promise<Options> {
  if (options.like === undefined) {
    return options;
  }
  const judgment = await lookAt(context, options.like, DEFAULT_LOOK, { estimates: false });
  const { habits: profile, imitation, summary, assumptions } = findDrift(judgment, judgment.settings.setup);
  if (!profile || !imitation) {
    throw new Failure('not-enough-data', `There is not enough data for a search like ${options.like}. ${summary}`);
  }
  const found = `${options.like} has messages of ${formatBytes(profile.messageBytes)}. Like it, unless a flag says otherwise: ${describeImitation(imitation)}`;
  process.stderr.write(printable(`${found}\n${bullets('Assumptions:', assumptions)}\n\n`));
  const sizes = command.getOptionValueSource('sizes') === 'default' ? imitation.sizesBytes : options.sizes;
  // Whoever names the producers wants batches that follow the rate.
  const unheld = options.producersPerBroker !== undefined && { batchesPerRequest: undefined };
  return { ...imitation.workload, ...unheld, ...options, sizes };
}
