// Generated projects and turns.
import { commandStep } from '../../e2e/view/support/cards';
import { OFFLINE } from '../../support/prpt';
import { createUndoProject } from '../../undo/stand-in';

export const PROMPT = 'Fix the failing auth test. Keep the public API stable and do not touch migrations.';
export const DRY_RUN = ['--dry-run', ...OFFLINE, PROMPT];
export const REPLY = 'The delay in `src/retry.ts:12` now **doubles** after each attempt, up to a limit. '.repeat(8);

export const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));
export const pathOf = (n: number) => `packages/p${Math.floor(n / 1000)}/module${Math.floor(n / 20)}/file${n}.ts`;
const textOf = (n: number, lines: number) =>
  times(lines, (line) => `export const value${line} = compute(${n * line + n});\n`).join('');

const MANIFEST = JSON.stringify({ scripts: { test: 'vitest run', lint: 'eslint .', build: 'tsc -b && vite build' } });

/** A committed tree of source files. */
export function projectOf(atEnd, fileCount: number, linesIn = (n: number) => 10 + (n % 60)) {
  const project = createUndoProject({ files: { 'package.json': MANIFEST, '.gitignore': '.env\n' } });
  atEnd(project.remove);
  for (let n = 0; n < fileCount; n++) project.write({ [pathOf(n)]: textOf(n, linesIn(n)) });
  // One pack, as in a clone.
  project.git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  project.shell('GIT_COMMITTER_DATE=2020-01-01T00:00:00 git -c gc.auto=0 commit -q --amend -m Start');
  return project;
}

/** A turn that edits three files and runs a command. */
export async function usualTurn(project, n: number, more = {}) {
  const agent = await project.start(`Double the delay in ${pathOf(n)} after attempt ${n}, and log it`, more);
  for (const file of [n, n + 1, n + 2]) await agent.edit(pathOf(file), (text) => `${text}// Attempt ${n}\n`);
  await agent.run('ls packages');
  return agent.end(REPLY);
}

const COMMANDS = [
  () => 'git status --short',
  (n) => `grep -rn "value${n}" packages | head -20`,
  (n) => `npm test -- ${pathOf(n)} 2>&1 | tail -20`,
  (n) => `sed -n 1,80p ${pathOf(n)}`,
  (n) => `node scripts/probe.js --case ${n}`,
  () => 'npm run lint && npm test',
];

/** Most are unlike all the others. */
export const commandsOf = (count: number) =>
  times(count, (n) =>
    commandStep(COMMANDS[n % COMMANDS.length](n), {
      at: Date.now(),
      endedAt: Date.now(),
      output: `${'ok - the bucket refills after each attempt (4 ms)\n'.repeat(n % 40)}Tests  12 passed (12)\n`,
    }),
  );
