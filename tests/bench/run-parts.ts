import Table from 'cli-table3';
import type { Part } from './figures';

async function measure(parts: Record<string, Part>, names: string[]): Promise<number> {
  const unknown = names.find((name) => !Object.hasOwn(parts, name));
  if (unknown !== undefined) {
    console.error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);
    return 2;
  }
  let missed = 0;
  for (const name of names.length > 0 ? names : Object.keys(parts)) {
    console.error(`Measuring ${name}…`);
    const table = new Table({ head: [name, 'Measured', 'Target', ''], style: { head: [], border: [], compact: true } });
    for (const { name: figure, value, target } of await parts[name]!()) {
      table.push([figure, value, target?.text ?? '', target ? (target.met ? 'met' : 'MISSED') : '']);
      missed += target?.met === false ? 1 : 0;
    }
    console.log(table.toString());
  }
  console.log(missed === 0 ? 'Every target was met.' : `Targets missed: ${missed}.`);
  return missed === 0 ? 0 : 1;
}

/** Measures the parts that the command line names, or all, and prints each figure beside its target. */
export function runParts(parts: Record<string, Part>): void {
  // Exiting, unlike dying of the signal, runs the handlers that end suspended clients.
  process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
  void measure(parts, process.argv.slice(2)).then((exitCode) => (process.exitCode = exitCode));
}
