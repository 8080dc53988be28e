// Fills the cache for the default lab, so that no test or demo spends its own time on downloads.
import { install } from './installation';
import { resolveOptions } from './options';

install(resolveOptions({})).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
