import assert from 'node:assert/strict';
import { DRIVERS } from '../../../src/agents/drivers';
import { windowsCommand, windowsHandover } from '../../../src/agents/terminal/windows-launcher';
import { resolveProgram } from '../../../src/workspace/programs';

const NPM = String.raw`C:\Users\Ana Maria\npm`;
const NODE = String.raw`C:\Program Files\nodejs\node.exe`;
const SHIM = `${NPM}\\agent.cmd`;
const nativeShim = '@ECHO off\r\nSET dp0=%~dp0\r\n"%dp0%\\node_modules\\agent\\claude.exe"   %*\r\n';
const scriptShim = 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\ntitle %COMSPEC% & "%_prog%"  "%dp0%\\lib\\codex.js" %*\r\n';
const direct = resolveProgram(`${NPM}\\claude.exe`, null, null);

describe('launching on Windows', () => {
  it('starts the program behind a shim', () => {
    assert.deepEqual(direct, { command: [`${NPM}\\claude.exe`], isShim: false });
    assert.deepEqual(resolveProgram(SHIM, nativeShim, null).command, [`${NPM}\\node_modules\\agent\\claude.exe`]);
    assert.deepEqual(resolveProgram(SHIM, scriptShim, NODE).command, [NODE, `${NPM}\\lib\\codex.js`]);
    assert.deepEqual(resolveProgram(SHIM, 'node  "%~dp0\\..\\codex.js" %*', NODE).command, [
      NODE,
      String.raw`C:\Users\Ana Maria\codex.js`,
    ]);
  });

  it('never sends a prompt through cmd.exe', () => {
    for (const program of [resolveProgram(SHIM, '@other %*', NODE), resolveProgram(SHIM, scriptShim, null)]) {
      assert.deepEqual(program.command, [SHIM]);
      assert.equal(windowsHandover('fix it', program, DRIVERS.codex), 'mention');
    }
  });

  it('passes only a short prompt without editor variables directly', () => {
    assert.equal(windowsHandover('say "%PATH%"\n$(date)', direct, DRIVERS.claude), 'argument');
    for (const message of ['print ${env:SECRET}', 'word '.repeat(2000), 'doctor']) {
      assert.equal(windowsHandover(message, direct, DRIVERS.claude), 'mention');
    }
  });

  it('lets Claude Code read the prompt file', () => {
    const launch = { id: 'id', resume: null, args: [], choices: {}, promptFolder: 'C:\\prompt' };
    assert.deepEqual(DRIVERS.claude.terminalArgs(launch), ['--add-dir', 'C:\\prompt', '--session-id=id']);
  });

  it('makes a transient terminal, and refuses a path that the editor would rewrite', () => {
    assert.deepEqual(windowsCommand(resolveProgram(SHIM, scriptShim, NODE), ['--no-daemon'], '-x', 'C:\\work'), {
      shellPath: NODE,
      shellArgs: [`${NPM}\\lib\\codex.js`, '--no-daemon', '--', '-x'],
      cwd: 'C:\\work',
      isTransient: true,
    });
    assert.throws(() => windowsCommand(direct, [], 'fix it', 'C:\\${file}'), /would replace/);
  });
});
