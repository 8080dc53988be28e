import Table from 'cli-table3';
import { benchConsume } from './consume';
import type { Part } from './figures';
import { benchMemory } from './memory';
import { benchPacing } from './pacing';
import { benchProduce } from './produce';
import { benchWatch } from './watch';

const PARTS: Record<string, Part> = {
  produce: benchProduce,
  consume: benchConsume,
  pacing: benchPacing,
  memory: benchMemory,
  watch: benchWatch,
};

async function main(names: string[]): Promise<number> {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) {
    console.error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
    return 2;
  }
  let missed = 0;
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) {
    console.error(`Measuring ${name}…`);
    const table = new Table({ head: [name, 'Measured', 'Target', ''], style: { head: [], border: [], compact: true } });
    for (const { name: figure, value, target } of await PARTS[name]!()) {
      table.push([figure, value, target?.text ?? '', target ? (target.met ? 'met' : 'MISSED') : '']);
      missed += target?.met === false ? 1 : 0;
    }
    console.log(table.toString());
  }
  console.log(missed === 0 ? 'Every target was met.' : `Targets missed: ${missed}.`);
  return missed === 0 ? 0 : 1;
}

// Exiting, unlike dying of the signal, runs the handlers that end suspended clients.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
void main(process.argv.slice(2)).then((exitCode) => (process.exitCode = exitCode));
