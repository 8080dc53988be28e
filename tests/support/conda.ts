import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cachedFolder } from '../../src/lab/cache';
import { runOrThrow } from '../../src/lab/run-program';

/** The prefix of these conda-forge packages, which are installed into the cache under `name` if it lacks them. */
export async function fromCondaForge(name: string, packages: string[]): Promise<string> {
  const what = packages.join(' and ');
  const folder = await cachedFolder(name, (draft) => {
    const conda = ['micromamba', 'mamba', 'conda'].find((each) => spawnSync(each, ['--version']).status === 0);
    if (!conda) {
      throw new Error(`To take ${what} from conda-forge, put micromamba, mamba or conda on the PATH.`);
    }
    console.error(`Installing ${what} from conda-forge (once).`);
    const from = ['--override-channels', '--channel', 'conda-forge'];
    return runOrThrow(`Could not install ${what}.`, conda, [
      'create',
      '--yes',
      '--prefix',
      join(draft, 'env'),
      ...from,
      ...packages,
    ]);
  });
  return join(folder, 'env');
}
