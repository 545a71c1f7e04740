// A throwaway Windows profile with the packed `prpt` and stand-in agents, installed the way npm installs them.
// This file runs from out/windows, beside the unpacked package.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

export const PACKAGE = join(import.meta.dirname, 'package');
export const IS_WINE = Boolean(process.env.WINELOADER);
const SCRIPTS = { claude: '@anthropic-ai\\claude-code\\cli.js', codex: '@openai\\codex\\bin\\codex.js' };

/** The text of npm's own shims. */
const shim = (script) =>
  [
    ...['@ECHO off', 'GOTO start', ':find_dp0', 'SET dp0=%~dp0', 'EXIT /b', ':start', 'SETLOCAL', 'CALL :find_dp0'],
    ...['IF EXIST "%dp0%\\node.exe" (', '  SET "_prog=%dp0%\\node.exe"', ') ELSE (', '  SET "_prog=node"', ')'],
    // Wine's cmd.exe cannot run the `endLocal & goto #_undefined_#` that npm puts before this.
    `"%_prog%"  "%dp0%\\node_modules\\${script}" %*`,
  ].join('\r\n');

export function createProfile() {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'promptpilot-')));
  const [home, project, temp] = ['Zoë Smith', 'my project é', 'temp'].map((name) => join(root, name));
  const npm = join(home, 'AppData', 'Roaming', 'npm');
  const calls = join(root, 'calls.jsonl');
  for (const folder of [home, project, temp]) mkdirSync(folder);
  const { SystemRoot, ComSpec } = process.env;
  const system = [join(SystemRoot, 'System32'), join(SystemRoot, 'System32', 'WindowsPowerShell', 'v1.0')];
  const env: Record<string, string> = {
    ...{ SystemRoot, ComSpec, USERPROFILE: home, APPDATA: dirname(npm), TEMP: temp, TMP: temp },
    // npm's folder is left off, as it is for an editor that was started before npm was installed.
    PATH: [dirname(process.execPath), ...system].join(';'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    STAND_IN_CALLS: calls,
  };

  function write(files, folder = project) {
    for (const [path, content] of Object.entries<string>(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  }
  const standIn = readFileSync(join(import.meta.dirname, 'stand-in-agent.js'), 'utf8');
  for (const [id, script] of Object.entries(SCRIPTS)) {
    const manifest = `node_modules/${script.split('\\').slice(0, 2).join('/')}/package.json`;
    write({ [`${id}.cmd`]: shim(script), [`node_modules/${script}`]: standIn, [manifest]: '{"type": "module"}' }, npm);
  }

  const run = (program, args, options = {}) =>
    execa(program, args, { cwd: project, env, extendEnv: false, reject: false, input: '', ...options });
  return {
    ...{ root, home, project, npm, env, write, run },
    prpt: (args, options = {}) => run(process.execPath, [join(PACKAGE, 'dist', 'prpt.cjs'), ...args], options),
    /** The turns that the stand-in agents were given. */
    calls: () =>
      (existsSync(calls) ? readFileSync(calls, 'utf8').split('\n').slice(0, -1) : []).map((row) => JSON.parse(row)),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}
