import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../cli';

const preloadFor = (offsetFile: string) => `
const { readFileSync } = require('node:fs');
const RealDate = Date;
const now = () => RealDate.now() + Number(readFileSync(${JSON.stringify(offsetFile)}, 'utf8'));
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === 'now' ? now : target[key]),
});
`;

/** The wall clock of every Node process that is given `env`, and of their children. */
export function movableWallClock() {
  const folder = tempFolder();
  const [preload, offsetFile] = [join(folder, 'preload.js'), join(folder, 'offset')];
  const setOffsetHours = (hours: number) => {
    writeFileSync(`${offsetFile}.next`, String(hours * 3_600_000));
    renameSync(`${offsetFile}.next`, offsetFile);
  };
  setOffsetHours(0);
  writeFileSync(preload, preloadFor(offsetFile));
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }, setOffsetHours };
}
