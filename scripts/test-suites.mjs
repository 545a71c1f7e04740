// Runs suites of tests in one pool of processes: `node scripts/test-suites.mjs SUITE... [mocha's options]`.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { execa } from 'execa';

const ALL = readdirSync('test', { recursive: true })
  .map((path) => `test/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !/\/(node_modules|fixtures)\//.test(path));
const under = (folder) => ALL.filter((path) => path.startsWith(`test/${folder}/`));

/** `perCore` is how many files run at once on a core. A test of a real agent waits for much of its time. */
const SUITES = {
  editor: { files: under('e2e/editor'), perCore: 1.5 },
  agents: { files: [...under('e2e/agents'), ...under('e2e/cli')], perCore: 2.5 },
  view: { files: under('e2e/view'), perCore: 1.5 },
  unit: { files: ALL.filter((path) => !path.startsWith('test/e2e/')), perCore: 1 },
};

/** These start first, so that no long file is left to run alone at the end. */
const SLOWEST = [
  'agents/terminal-endings',
  'agents/terminal',
  'agents/channel',
  'agents/hooks',
  'agents/channel-choices',
  'agents/undo',
  'editor/prompt-box',
  'editor/agents',
  'editor/routing',
  'editor/sessions',
  'editor/constraints',
  'editor/set-up',
  'editor/follow-ups',
  'editor/workspaces',
  'editor/undo',
].map((name) => `test/e2e/${name}.test.ts`);

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => !(arg in SUITES));
const options = firstOption === -1 ? [] : args.splice(firstOption);
if (args.length === 0) throw new Error(`Name a suite: ${Object.keys(SUITES).join(', ')}.`);

const suites = args.map((name) => SUITES[name]);
const files = suites.flatMap((suite) => suite.files);
const ordered = new Set([...SLOWEST.filter((path) => files.includes(path)), ...files]);
const jobs = Math.round(Math.min(availableParallelism(), 4) * suites[0].perCore);
const pool = ['--parallel', ...(options.includes('--jobs') ? [] : ['--jobs', `${jobs}`])];
const mocha = await execa('mocha', [...pool, ...options, ...ordered], {
  stdio: 'inherit',
  preferLocal: true,
  reject: false,
});
process.exitCode = mocha.exitCode ?? 1;
