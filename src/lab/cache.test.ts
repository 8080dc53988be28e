import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cachedFolder } from './cache';

let home;
const cached = () => readdirSync(path.join(home, 'kafka-headroom'));
const writing = (name) => async (draft) => writeFileSync(path.join(draft, name), '');

beforeEach(() => {
  home = mkdtempSync(path.join(os.tmpdir(), 'lab-cache-'));
  process.env.XDG_CACHE_HOME = home;
});
afterEach(() => rmSync(home, { recursive: true }));

test('a fill that fails halfway leaves nothing, and the next one starts afresh', async () => {
  const failing = (draft) => writing('half')(draft).then(() => Promise.reject(new Error('connection lost')));
  await expect(cachedFolder('jars', failing)).rejects.toThrow('connection lost');
  expect(cached()).toEqual([]);
  expect(readdirSync(await cachedFolder('jars', writing('whole')))).toEqual(['whole']);
});

test('two fills at once give both callers one complete folder', async () => {
  const [first, second] = await Promise.all([cachedFolder('jars', writing('a')), cachedFolder('jars', writing('b'))]);
  expect(second).toBe(first);
  expect(readdirSync(first)).toHaveLength(1);
  expect(cached()).toEqual(['jars']);
});

test('a folder that exists is not filled again', async () => {
  await cachedFolder('jars', writing('first'));
  expect(readdirSync(await cachedFolder('jars', writing('second')))).toEqual(['first']);
});
