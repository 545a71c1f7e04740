// Records what version 1.0 stores. Give it a checkout of commit 893967d in which `npm run package` has run.
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { foldersOf, PROJECT_FILES, RECORDING } from '../../support/format-1';
import { ALLOWED, OFFLINE } from '../../support/prpt';
import { openChat, reaches } from './support/chat';
import { endJourney, startJourney } from './support/journey';

const released = process.argv[2];
const journey = await startJourney({
  files: PROJECT_FILES,
  agents: ['claude', 'codex'],
  settings: { 'promptpilot.normalizer': 'heuristic' },
  vsix: join(released, 'promptpilot-1.0.0.vsix'),
});
const { sandbox, model, editor } = journey;

function contentsOf(folder, paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
  // A run's folder and git's index describe processes and files of this machine.
  const files = paths.filter((path) => statSync(join(folder, path)).isFile() && !/^runs\/|index$/.test(path)).sort();
  const stored = (bytes) => (isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') });
  return Object.fromEntries(files.map((path) => [path, stored(readFileSync(join(folder, path)))]));
}

try {
  const chat = await openChat(editor);
  await chat.chooseAgent('claude');
  model.script({ shell: 'sh edit.sh' }, { text: 'Added the **limit**.' });
  await reaches(await chat.send('Add an attempts limit to src/retry.ts. Do not touch migrations.'), 'finished');
  await editor.palette('PromptPilot: Restart Session');
  await chat.frame.getByRole('article', { name: /restarted/i }).waitFor();
  model.script({ text: 'The delay is documented.' });
  await reaches(await chat.send('Document delay in src/retry.ts'), 'finished');
  await editor.reload();

  model.script({ text: 'The logger is in place.' });
  const args = [...ALLOWED.codex, ...OFFLINE, 'Add a logger to src/retry.ts. Never add dependencies.'];
  const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
  await execa(process.execPath, [join(released, 'dist/prpt.cjs'), ...args], options);

  const { window, state } = foldersOf(sandbox);
  const project = contentsOf(sandbox.project, ['src/retry.ts', 'handoff.md']);
  const recording = JSON.stringify({ window: contentsOf(window), state: contentsOf(state), project }, null, 2);
  writeFileSync(RECORDING, `${recording.replaceAll(sandbox.root, '<sandbox>')}\n`);
} finally {
  await endJourney(journey);
}
