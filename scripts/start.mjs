// Builds the extension and opens a folder, by default a sample project, in an editor with it. npm start [-- folder]
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import which from 'which';
import { ensureCodeServer } from './code-server.mjs';
import { CACHE } from './conda.mjs';

const DESKTOP_EDITORS = {
  code: 'Visual Studio Code',
  'code-insiders': 'Visual Studio Code - Insiders',
  cursor: 'Cursor',
  windsurf: 'Windsurf',
  codium: 'VSCodium',
};

const root = resolve(import.meta.dirname, '..');
const [, , given] = process.argv;
const folder = given ? resolve(process.env.INIT_CWD ?? '.', given) : join(CACHE, 'sample');
const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const vsix = join(root, `${name}-${version}.vsix`);
const FIRST_PROMPT = 'The tests fail. Fix the cart, and never edit the tests.';
const HOW_TO_BEGIN = `click the PromptPilot icon in the activity bar${given ? '.' : ` and send: ${FIRST_PROMPT}`}`;

function npmRun(script) {
  console.log('Building the extension…');
  return execa('npm', ['run', '-s', script], { cwd: root, stdout: 'ignore', stderr: 'inherit' });
}

/** A copy, so that agents edit nothing of this repository. One that exists keeps its changes. */
async function createSample() {
  if (existsSync(folder)) return;
  cpSync(join(root, 'scripts', 'sample'), folder, { recursive: true });
  const author = ['-c', 'user.name=Sample', '-c', 'user.email=sample@example.invalid', '-c', 'commit.gpgSign=false'];
  const git = (...args) => execa('git', [...author, '-C', folder, ...args]);
  try {
    await git('init');
    await git('add', '--all');
    await git('commit', '--message', 'Add a cart');
  } catch {
    console.log('The sample has no history, because git did not run.');
  }
}

function findDesktopEditor() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const candidates = Object.entries(DESKTOP_EDITORS).flatMap(([command, app]) => [
    which.sync(command, { nothrow: true }),
    `/Applications/${app}.app/Contents/Resources/app/bin/${command.replace('-insiders', '')}`,
  ]);
  // In a remote editor's terminal, `code` only talks to that window and cannot load an extension under development.
  return candidates.find((path) => path && existsSync(path) && !path.includes('remote-cli'));
}

async function openDesktop(editor) {
  await npmRun('build');
  console.log(`Opening ${folder} in ${editor}. Trust the folder, then ${HOW_TO_BEGIN}`);
  await execa(editor, ['--new-window', `--extensionDevelopmentPath=${root}`, folder], { stdio: 'inherit' });
}

/** Uses a profile and a password of its own, so that it neither changes nor trusts the user's code-server set-up. */
async function serve([program, ...entry]) {
  await npmRun('package');
  const profile = join(CACHE, 'editor');
  const config = join(profile, 'config.yaml');
  const password = randomBytes(12).toString('base64url');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  writeFileSync(config, `auth: password\npassword: "${password}"\ncert: false\n`, { mode: 0o600 });

  const args = [
    ...entry,
    '--config',
    config,
    '--user-data-dir',
    profile,
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  const { PASSWORD, HASHED_PASSWORD, PORT, CODE_SERVER_HOST, VSCODE_IPC_HOOK_CLI, ...env } = process.env;
  const options = { env, extendEnv: false, stderr: 'inherit' };
  console.log('Installing it in code-server…');
  await execa(program, [...args, '--install-extension', vsix, '--force'], options);

  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'];
  const address = `127.0.0.1:${PORT ?? 8680}`;
  console.log('Starting the editor…');
  const server = execa(program, [...args, '--bind-addr', address, ...flags, folder], { ...options, reject: false });
  for await (const line of createInterface(server.stdout)) {
    const url = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
    if (!url) continue;
    console.log(`\nOpen      ${url}/?folder=${encodeURIComponent(folder)}\nPassword  ${password}\n`);
    console.log(`Trust the folder, then ${HOW_TO_BEGIN}\nCtrl+C stops the editor.`);
  }
  const { exitCode } = await server;
  if (exitCode) console.error(`code-server stopped. If ${address} is in use, choose another: PORT=8681 npm start`);
  process.exitCode = exitCode;
}

async function explainInstall() {
  await npmRun('package');
  console.log(`\nFound no VS Code, code-server or micromamba on PATH. The extension is built:\n\n  ${vsix}\n`);
  console.log('In your editor, run "Extensions: Install from VSIX..." from the command palette and choose that file.');
}

if (!given) await createSample();
if (!existsSync(folder)) {
  console.error(`${folder} does not exist. Give a folder to open, or none for a sample project.`);
  process.exit(2);
}
const desktop = findDesktopEditor();
const codeServer = desktop ? null : ensureCodeServer();
if (desktop) await openDesktop(desktop);
else if (codeServer) await serve(codeServer);
else await explainInstall();
