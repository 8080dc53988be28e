/** Searches one broker across a long round trip, and prints what it found. It needs a network namespace of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { search, withLab } from '../setup';

const [roundTripMs = ''] = process.argv.slice(2);

void withLab({ brokers: 1, capBytesPerSecond: undefined }, async (lab) => {
  const port = lab.bootstrap[0]!.split(':')[1]!;
  const args = [join(__dirname, 'delay.py'), String(Number(roundTripMs) / 2), port];
  const delay = spawn('python3', args, { stdio: ['pipe', 'pipe', 'inherit'] });
  try {
    await Promise.race([
      once(delay.stdout, 'data'),
      once(delay, 'exit').then(() => Promise.reject(new Error('The packets could not be delayed.'))),
    ]);
    console.log(JSON.stringify(await search(lab, '--sizes 1kB --skip-ceilings')));
  } finally {
    delay.stdin.end();
  }
});
