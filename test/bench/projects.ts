// A worktree session beside `git worktree add` alone, and the hooks in a project with 5,000 sessions.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sessionFolder } from '../../src/session/layout';
import { currentId } from '../../src/session/store';
import { startWorktreeSession } from '../../src/turn/worktrees/start';
import { takeSnapshot } from '../../src/workspace/snapshots/take';
import { stateFolder } from '../../src/workspace/state-folder';
import { entryOf, eventOf, install, storeOf } from '../hook/support';
import { prpt } from '../support/prpt';
import { createProject } from '../turn/project';

const ROUNDS = 9;
const SESSIONS = 5000;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes turns, so that all meet the same load. */
async function compare(title: string, works: Record<string, (round: number) => unknown>) {
  const runs = Object.entries(works).map(([name, work]) => ({ name, work, times: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { work, times } of runs) times.push(await timed(() => work(round)));
  }
  const shown = ({ name, times }) =>
    `${name} ${median(times).toFixed(0)} ms (${(median(times) / median(runs[0].times)).toFixed(2)})`;
  console.log(`${title}: ${runs.map(shown).join(', ')}`);
}

async function worktrees(count: number) {
  const textOf = (n) => `export const value = ${n};\n`.repeat(100);
  const files = Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/m${n % 200}/f${n}.ts`, textOf(n)]));
  const project = createProject({ files: { ...files, '.gitignore': '.env\n' }, git: true });
  const { checkout, box } = project;
  try {
    project.write({ '.env': 'A=1' });
    const start = () => startWorktreeSession(checkout, { withChanges: false, earlierId: null });
    await compare(`${count} files`, {
      'git worktree add': (round) => project.git('worktree', 'add', '--quiet', join(project.root, `plain-${round}`)),
      'a session': start,
      'prpt new-session --worktree': () => prpt(box, ['new-session', '--worktree']),
    });
    const objects = () => readdirSync(join(checkout.stateFolder, 'snapshots/objects'), { recursive: true }).length;
    await takeSnapshot(checkout);
    const before = objects();
    await takeSnapshot({ ...checkout, folder: (await start()).worktree.folder });
    console.log(`  The worktree's first snapshot adds ${objects() - before} objects to ${before}.`);
  } finally {
    project.remove();
  }
}

async function hooksWith(sessions: number) {
  const { box } = createProject({ files: { 'a.ts': '' }, git: true });
  await install(box, { agents: ['claude'] });
  await prpt(box, ['constraints', '--add', 'Never edit package.json']);
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project };
  function send(name, round, fields = {}) {
    const input = JSON.stringify(eventOf(box, name, { prompt_id: `prompt-${round}`, ...fields }));
    spawnSync('/bin/sh', ['-c', entryOf(box, 'claude', name)], { cwd: box.project, env, input });
  }
  function turn(round) {
    send('UserPromptSubmit', round, { prompt: 'Add a tax field to a.ts' });
    send('PreToolUse', round, { tool_name: 'Edit', tool_input: { file_path: 'a.ts' }, tool_use_id: `call-${round}` });
    box.write({ 'a.ts': `${round}` });
    send('Stop', round);
  }
  turn('first');
  const store = storeOf(box);
  const folderOf = (id) => join(store.folder, sessionFolder(id));
  for (let n = 1; n < sessions; n++) cpSync(folderOf(currentId(store)), folderOf(`copy-${n}`), { recursive: true });
  return { box, turn };
}

for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [500, 5000]) await worktrees(count);
const [one, many] = [await hooksWith(1), await hooksWith(SESSIONS)];
try {
  execFileSync('sync');
  await compare("A turn's three hooks", { 'one session': one.turn, [`${SESSIONS} sessions`]: many.turn });
  const finding = await timed(() => Array.from({ length: 1000 }, () => stateFolder(one.box.project, one.box.env)));
  console.log(`Finding a project's state: ${(finding / 1000).toFixed(2)} ms`);
} finally {
  for (const { box } of [one, many]) box.remove();
}
