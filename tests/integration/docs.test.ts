/** The manual may name only what exists. */
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createProgram } from '../../src/runner/cli/program';
import { tempFolder } from '../support/cli';

const ROOT = resolve(__dirname, '../..');
const inDocs = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...inDocs.map((name) => `docs/${name}`)];

const read = (page) => readFileSync(resolve(ROOT, page), 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const onEveryPage = (faultsOf) => PAGES.flatMap((page) => faultsOf(read(page), page).map((one) => `${page}: ${one}`));

const anchorsOf = (text) =>
  matches(text, /^#+ (.*)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file and a heading', () => {
  const isBroken = (link, page) => {
    const [path, anchor] = link.split('#');
    const target = path ? resolve(ROOT, dirname(page), path) : resolve(ROOT, page);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
  };
  const links = (text) => matches(text, /\]\((?!https?:)([^)]+)\)/g);
  expect(onEveryPage((text, page) => links(text).filter((link) => isBroken(link, page)))).toEqual([]);
});

test('the README leads to every page', () => {
  expect(inDocs.filter((name) => !read('README.md').includes(`(docs/${name}`))).toEqual([]);
});

test('the reference is what "npm run reference" writes', () => {
  const folder = tempFolder();
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/reference/main.ts', folder], { cwd: ROOT });
  const pagesIn = (path) => Object.fromEntries(readdirSync(path).map((name) => [name, read(join(path, name))]));
  expect(pagesIn(join(ROOT, 'docs/reference'))).toEqual(pagesIn(folder));
});

test('every source file and folder that is named exists', () => {
  const paths = (text) => matches(text, /`((?:src|tests|core|runner)\/[\w./-]+)`/g);
  const isMissing = (path) => !existsSync(join(ROOT, path)) && !existsSync(join(ROOT, 'src', path));
  expect(onEveryPage((text) => paths(text).filter(isMissing))).toEqual([]);
});

test('every command, flag and npm script exists', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const isUnknown = (line) => {
    const words = line.split(/\s+/);
    const child = (command, name) => command?.commands.find((each) => each.name() === name);
    const group = child(createProgram(), words[0]);
    const command = group?.commands.length > 0 ? child(group, words[1]) : group;
    const flags = words.filter((word) => word.startsWith('--'));
    return !command || flags.some((flag) => !command.options.some(({ long }) => long === flag));
  };
  const faults = onEveryPage((text) => [
    ...matches(text.replaceAll('\\\n', ''), /(?:^|`)kafka-headroom ([a-z][^`#|&\n]*)/gm).filter(isUnknown),
    ...matches(text, /npm run (?:--silent )?([\w:-]+)/g).filter((name) => !(name in scripts)),
  ]);
  expect(faults).toEqual([]);
});
