// Records what format 2 holds. Give it a checkout of commit a52b698 in which `node esbuild.mjs` has run.
import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { execa } from 'execa';
import { createRecordedProject, foldersOf, PROJECT_FILES, RECORDING } from '../../support/format-2';
import { ALLOWED, OFFLINE } from '../../support/prpt';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import { processesIn } from './set-up';

const box = createRecordedProject({ agents: ['claude', 'codex'] });
const model = await startModel();
box.useModel(model);

const run = (program, args, cwd = box.project) =>
  execa(program, args, { cwd, env: box.env, extendEnv: false, input: '' });
const prpt = (args, cwd?) => run('node', [join(process.argv[2], 'dist/prpt.cjs'), ...args], cwd);
const turn = (agent, prompt, cwd?) => prpt([...OFFLINE, '--auto', ...ALLOWED[agent], prompt], cwd);

function contentsOf(folder, always = []) {
  // Claims name processes of this machine.
  const isWanted = (path) => statSync(join(folder, path)).isFile() && !/^(\.git|claims)(\/|$)/.test(path);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(isWanted);
  function stored(path) {
    if (!existsSync(join(folder, path))) return null;
    const bytes = readFileSync(join(folder, path));
    if (path.includes('manifests/')) return { deflated: inflateSync(bytes).toString() };
    return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
  }
  return Object.fromEntries([...files, ...always].sort().map((path) => [path, stored(path)]));
}

try {
  await prpt(['constraints', '--add', 'Never edit package.json.']);
  await prpt(['constraints', '--project', '--add', 'Never push.']);
  box.write({ 'src/retry.ts': 'export const delay = 250;\n' });
  const limit = 'echo "export const attempts = 3;" >> src/retry.ts; rm old.txt; echo limit > src/limit.ts';
  model.script({ shell: limit }, { text: 'Added the limit.' });
  await turn('claude', 'Add an attempts limit to src/retry.ts. Never add dependencies.');
  model.script({ shell: 'echo logger > src/logger.ts' }, { text: 'The logger is in place.' });
  await turn('codex', 'Add a logger in src/logger.ts');
  await prpt(['undo']);

  await prpt(['install-hook', '--approve']);
  model.script({ shell: 'echo 2 > package.json' }, { shell: 'echo one >> notes.txt' }, { text: 'Noted once.' });
  await run('claude', ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash', '--', 'Take a note']);
  model.script({ shell: 'echo two >> notes.txt' }, { text: 'Noted twice.' });
  await run('codex', ['exec', '-s', 'workspace-write', '--', 'Take another note']);

  await prpt(['constraints', '--add', 'Never edit old.txt.'], box.worktree);
  model.script({ shell: 'echo side >> notes.txt' }, { text: 'Noted on the side.' });
  await turn('claude', 'Write a side note in notes.txt', box.worktree);
  model.script({ shell: 'echo draft > draft.txt' }, { text: 'Drafted.' });
  await turn('claude', 'Write draft.txt', box.worktree);
  await prpt(['undo'], box.worktree);

  await prpt(['new-session']);
  const asked = model.requests.length;
  model.script({ shell: 'echo half > src/export.ts' }, { stall: true });
  const unfinished = turn('codex', 'Write the export in src/export.ts');
  await waitFor('the second request', () => model.requests.length === asked + 2);
  // Codex goes first, or its hooks would end the turn.
  unfinished.kill('SIGSTOP');
  for (const pid of processesIn(box.project)) process.kill(Number(pid), 'SIGKILL');
  await unfinished.catch(() => {});

  const { state, worktreeState, project, worktree } = foldersOf(box);
  const recording = {
    recordedAt: Date.now(),
    state: contentsOf(state),
    worktreeState: contentsOf(worktreeState),
    project: contentsOf(project, Object.keys(PROJECT_FILES)),
    worktree: contentsOf(worktree),
  };
  const portable = JSON.stringify(recording, null, 2)
    .replaceAll(state, '<state>')
    .replaceAll(worktreeState, '<worktreeState>')
    .replaceAll(box.root, '<sandbox>')
    .replaceAll(box.root.replace(/[^a-zA-Z\d]/g, '-'), '-sandbox');
  writeFileSync(RECORDING, `${portable}\n`);
} finally {
  model.close();
  box.remove();
}
