// How many recorded runs get a verdict. Give it folders of cases: `case.json` with `command` and `exitCode`, beside
// `output.txt`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checksIn } from '../../src/checks/recognise';
import { verdictOf } from '../../src/checks/verdict';

const root = process.cwd();
const edit = { kind: 'edit', id: 'edit', at: 0, endedAt: 0, path: 'a.js', checkout: '' };
/** A recorded command may begin by entering its project. */
const rootOf = ([{ command }]) => /^cd (\/\S+) &&/.exec(command)?.[1] ?? root;
const verdict = (steps) =>
  verdictOf({
    root: rootOf(steps),
    steps: [edit, ...steps],
    files: [{ path: 'a.js' }],
    ownRuns: [],
    projectChecks: [],
  });
const ran = (command, exitCode, output, at = 1) => ({
  kind: 'command',
  id: `${at}`,
  at,
  endedAt: at,
  command,
  exitCode,
  output,
});

const cases = process.argv
  .slice(2)
  .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
  .filter((folder) => existsSync(join(folder, 'case.json')))
  .map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, 'case.json'), 'utf8')),
    output: readFileSync(join(folder, 'output.txt'), 'utf8'),
    folder,
  }))
  .filter(({ command }) => checksIn(command, root).length > 0);

const behindTail =
  (lines) =>
  ({ command, output }) =>
    ran(`${command} 2>&1 | tail -${lines}`, 0, output.trimEnd().split('\n').slice(-lines).join('\n'));
const ways = {
  bare: ({ command, exitCode, output }) => ran(command, exitCode, output),
  'tail -20': behindTail(20),
  'tail -5': behindTail(5),
  'tail -1': behindTail(1),
};
for (const [way, stepOf] of Object.entries(ways)) {
  const results = cases.map((each) => ({ ...each, state: verdict([stepOf(each)]).state }));
  const wrong = results.filter(({ state, exitCode }) => state === (exitCode === 0 ? 'failed' : 'passed'));
  const judged = results.filter(({ state }) => state !== 'unchecked').length;
  console.log(`${way}: ${judged} of ${cases.length} get a verdict, ${wrong.length} a wrong one`);
  for (const { folder, state } of wrong) console.log(`  ${state}: ${folder}`);
  if (wrong.some(({ state }) => state === 'passed')) process.exitCode = 1;
}
