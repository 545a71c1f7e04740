import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { entries as codexEntries } from '../../../src/agents/codex/hooks/config';
import { roleOf, runtimePaths } from '../../../src/agents/hooks/runtime';
import { removeHooks } from '../../../src/setup/hooks/install';
import { refreshHookRuntime } from '../../../src/setup/hooks/launcher';
import { windowsLauncher } from '../../../src/setup/hooks/launcher-scripts';
import { hookState } from '../../../src/setup/hooks/state';
import {
  CONFIG_FILES,
  claudePayload,
  commandOf,
  install,
  originalOf,
  pytestRun,
  requestFor,
  runCommand,
  runtime,
  SILENCE,
  stateOf,
  VERSION_1,
} from '../../hook/support';
import { createSandbox } from '../../support/sandbox';

const RUN = pytestRun(200);
const outcomes = (results) => results.map(({ outcome }) => outcome);

describe('installing the hook', () => {
  let box;
  const pathOf = (agent) => join(box.project, CONFIG_FILES[agent]);
  const read = (agent) => readFileSync(pathOf(agent), 'utf8');
  const remove = (options = {}) => removeHooks(requestFor(box, options));
  const stateNow = async (since = null) => (await hookState('claude', box.project, box.env, since)).state;
  const runSample = (options = {}) => runCommand(box, commandOf(box, 'claude'), claudePayload(box, RUN), options);

  beforeEach(() => {
    box = createSandbox();
  });
  afterEach(() => box.remove());

  describe('the configuration', () => {
    it('gets the entries once, out of sight of git, and is gone again after removal', async () => {
      const exclude = () => readFileSync(join(box.project, '.git/info/exclude'), 'utf8');
      box.write({ '.git/info/exclude': '\uFEFF*.log' });
      assert.equal(await stateNow(), 'missing');
      assert.deepEqual(outcomes(await install(box)), ['installed', 'installed']);
      assert.deepEqual(outcomes(await install(box)), ['unchanged', 'unchanged']);
      assert.equal(await stateNow(), 'active');
      box.write({ 'a.log': '' });
      assert.equal(box.git('status', '--porcelain'), '');
      assert.deepEqual(outcomes(await remove()), ['removed', 'removed']);
      assert.deepEqual(outcomes(await remove()), ['unchanged', 'unchanged']);
      assert.deepEqual([readdirSync(box.project), exclude()], [['.git', 'a.log'], '\uFEFF*.log']);
    });

    it("leaves the user's own file in sight, their empty folder in place, and names a tracked file", async () => {
      mkdirSync(join(box.project, '.codex'));
      box.write({ [CONFIG_FILES.claude]: '{}' });
      await install(box);
      assert.equal(box.git('status', '--porcelain'), '?? .claude/\n');
      await remove();
      assert.deepEqual(readdirSync(join(box.project, '.codex')), []);
      box.git('add', '--all');
      assert.match((await install(box))[0].message, /Git tracks that file/);
    });

    it('stays hidden in one worktree when it is removed from another', async () => {
      const folder = join(box.root, 'second');
      box.git('worktree', 'add', '--quiet', folder);
      await install(box);
      await install(box, { folder, agents: ['claude'] });
      await remove();
      assert.equal(box.git('-C', folder, 'status', '--porcelain'), '');
    });

    it('keeps hooks active that only lack a later entry, and advises installing again', async () => {
      await install(box);
      const { hooks } = JSON.parse(read('claude'));
      box.write({ [CONFIG_FILES.claude]: JSON.stringify({ hooks: { ...hooks, PermissionRequest: undefined } }) });
      const { state, advice } = await hookState('claude', box.project, box.env);
      assert.equal(state, 'active');
      assert.match(advice, /lack what this version adds.*Install Hooks/);
      await install(box);
      assert.deepEqual(await hookState('claude', box.project, box.env), { state: 'active', advice: null });
    });

    it('calls version-1 entries incomplete, until installing replaces them', async () => {
      await install(box);
      box.write({ [CONFIG_FILES.claude]: VERSION_1.claude, [CONFIG_FILES.codex]: VERSION_1.codex });
      await refreshHookRuntime({ env: box.env, runtime });
      assert.deepEqual([await stateNow(), read('claude')], ['broken', VERSION_1.claude]);

      assert.deepEqual(outcomes(await install(box)), ['installed', 'installed']);
      // Codex users would all have to approve this entry again if it changed.
      assert.deepEqual(
        JSON.parse(read('codex')).hooks.PostToolUse[0],
        JSON.parse(VERSION_1.codex).hooks.PostToolUse[0],
      );
      assert.equal(JSON.parse(read('claude')).hooks.PostToolUse[0].matcher, 'Bash|PowerShell');
      assert.equal(await stateNow(), 'active');
      await remove();
      assert.deepEqual(readdirSync(box.project), ['.git']);
    });

    it('gets its matchers and timeouts back from a reinstall', async () => {
      await install(box);
      const right = read('codex');
      box.write({ [CONFIG_FILES.codex]: right.replace('Bash|apply_patch', 'Bash').replace(': 60', ': 1') });
      assert.deepEqual(outcomes(await install(box)), ['unchanged', 'installed']);
      assert.equal(read('codex'), right);
    });

    it('asks for a restart of an agent that was started before the install', async () => {
      await install(box);
      assert.deepEqual(
        [await stateNow(Date.now() - 60_000), await stateNow(Date.now() + 1)],
        ['needs-restart', 'active'],
      );
    });

    it('is backed up outside the repository, and comes back byte for byte with its mode', async () => {
      for (const text of [
        '',
        '{}',
        '\uFEFF{\r\n    "model": "é" // mine\r\n}  \r\n',
        '{"hooks":{"PostToolUse":[ ]}}',
      ]) {
        box.write({ [CONFIG_FILES.claude]: text });
        chmodSync(pathOf('claude'), 0o640);
        assert.deepEqual(outcomes(await install(box, { agents: ['claude'] })), ['installed']);
        const backup = join(stateOf(box), 'backups', 'claude-settings.local.json');
        assert.deepEqual([readFileSync(backup, 'utf8'), statSync(backup).mode & 0o777], [text, 0o600]);
        assert.deepEqual(readdirSync(join(box.project, '.claude')), ['settings.local.json']);
        await remove();
        assert.deepEqual([read('claude'), statSync(pathOf('claude')).mode & 0o777], [text, 0o640]);
      }
    });

    it('keeps what was added after installing', async () => {
      await install(box);
      const permissions = { allow: ['Bash(ls)'] };
      box.write({ [CONFIG_FILES.claude]: JSON.stringify({ ...JSON.parse(read('claude')), permissions }, null, 2) });
      await remove();
      assert.equal(read('claude'), JSON.stringify({ permissions }, null, 2));
    });

    it('is refused, untouched, when it cannot be read, and the other agent still gets its hook', async () => {
      const cases = [
        [Buffer.from('{"a": 1'), /settings\.local\.json: close brace expected at line 1/],
        [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
        [Buffer.from('{"a": "é"}', 'latin1'), /UTF-8/],
        [Buffer.alloc(6 * 2 ** 20, ' '), /larger than 5 MB/],
      ];
      for (const [bytes, message] of cases) {
        box.write({ [CONFIG_FILES.claude]: bytes });
        for (const [claude, codex] of [await install(box), await remove()]) {
          assert.equal(claude.outcome, 'refused');
          assert.match(claude.message, message);
          assert.match(codex.outcome, /installed|removed/);
        }
        assert.ok(readFileSync(pathOf('claude')).equals(bytes));
      }
    });

    it('is reported when the agent will ignore it', async () => {
      box.write({ [CONFIG_FILES.claude]: '{ /* mine */ }', [CONFIG_FILES.codex]: '\uFEFF{}' });
      const [claude, codex] = await install(box);
      assert.match(claude.nextStep, /Claude Code ignores .* comments/);
      assert.match(codex.nextStep, /Codex ignores .* byte order mark/);
    });

    it("is not followed through a repository's links to other files", async () => {
      box.write({ 'outside/hooks.json': '{}' }, box.root);
      box.write({ 'package.json': '{}' });
      const links = [
        ['.codex', '../outside'],
        ['.codex', '../missing'],
        ['.codex/hooks.json', '../../outside/hooks.json'],
        ['.codex/hooks.json', '../../outside/new.json'],
        ['.codex/hooks.json', '../package.json'],
      ];
      for (const [link, target] of links) {
        if (link !== '.codex') mkdirSync(join(box.project, '.codex'));
        symlinkSync(target, join(box.project, link));
        assert.match((await install(box, { agents: ['codex'] }))[0].message, /is a link to/);
        rmSync(join(box.project, '.codex'), { recursive: true });
      }
      assert.deepEqual(readdirSync(join(box.root, 'outside')), ['hooks.json']);
      assert.equal(readFileSync(join(box.root, 'outside/hooks.json'), 'utf8'), '{}');
      assert.equal(readFileSync(join(box.project, 'package.json'), 'utf8'), '{}');
    });

    it('stays in this folder when its .git file points at a repository that does not know it', async () => {
      const copy = join(box.root, 'copy');
      box.write({ '.git': `gitdir: ${join(box.project, '.git')}\n` }, copy);
      await install(box, { folder: copy });
      assert.deepEqual([existsSync(pathOf('codex')), existsSync(join(copy, CONFIG_FILES.codex))], [false, true]);
    });

    it("goes in the user's own files with `global`, through a dotfiles link and CODEX_HOME", async () => {
      box.write({ 'dotfiles/claude.json': '{}\n', '.claude/keep': '' }, box.home);
      const link = join(box.home, '.claude/settings.json');
      symlinkSync('../dotfiles/claude.json', link);
      box.env.CODEX_HOME = join(box.root, 'codex home');
      await install(box, { global: true });
      assert.ok(lstatSync(link).isSymbolicLink() && roleOf(commandOf(box, 'claude', link)));
      assert.ok(roleOf(commandOf(box, 'codex', join(box.env.CODEX_HOME, 'hooks.json'))));
      assert.deepEqual(readdirSync(box.project), ['.git']);
      assert.equal(await stateNow(), 'active');
      assert.match((await remove())[0].nextStep, /uninstall-hook --global/);
      await remove({ global: true });
      assert.deepEqual([readFileSync(link, 'utf8'), readdirSync(box.env.CODEX_HOME)], ['{}\n', []]);
    });
  });

  describe('the launcher', () => {
    it('works in an awkward PROMPTPILOT_HOME that the agent does not know, with nothing on PATH', async () => {
      const home = join(box.root, `Ana's "own" $(touch x) \`home\` 漢`);
      box.env.PROMPTPILOT_HOME = home;
      await install(box);
      const { stdout } = await runSample({ env: { PROMPTPILOT_HOME: undefined, PATH: '/nowhere' } });
      assert.equal(originalOf(box, stdout), RUN);
      assert.equal(existsSync(join(box.home, '.promptpilot')), false);
    });

    it("makes an editor's program act as Node, and keeps a project's Node options out", async () => {
      const editor = join(box.root, 'my editor');
      const script = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' "$@"\n`;
      writeFileSync(editor, script, { mode: 0o755 });
      await install(box, { runtime: { ...runtime, nodePath: editor } });
      assert.equal(originalOf(box, (await runSample({ env: { NODE_OPTIONS: '--require ./absent' } })).stdout), RUN);
    });

    it("takes its Node's successor after an update, else one on PATH that is not the project's", async () => {
      const nodeIn = (version) => join(box.root, `editor-${version}`, 'node');
      await install(box, { runtime: { ...runtime, nodePath: nodeIn('1.2.3') } });
      const marker = join(box.root, 'ran');
      box.write({ 'bin/node': `#!/bin/sh\n: > '${marker}'\n` });
      chmodSync(join(box.project, 'bin/node'), 0o755);
      const PATH = `${join(box.project, 'bin')}:bin:${box.bin}`;
      assert.equal(originalOf(box, (await runSample({ env: { PATH } })).stdout), RUN);
      assert.equal(existsSync(marker), false);

      box.write({ 'editor-1.3.0/node': `#!/bin/sh\n: > '${marker}'\nexec '${process.execPath}' "$@"\n` }, box.root);
      chmodSync(nodeIn('1.3.0'), 0o755);
      assert.equal(originalOf(box, (await runSample()).stdout), RUN);
      assert.equal(existsSync(marker), true);
    });

    it('is silent where PromptPilot is not installed', async () => {
      await install(box);
      rmSync(runtimePaths(box.env).folder, { recursive: true });
      assert.deepEqual([await runSample(), await stateNow()], [SILENCE, 'broken']);
    });

    it('has a part that was cut off put right by the next refresh', async () => {
      await install(box);
      const { folder } = runtimePaths(box.env);
      for (const name of readdirSync(folder).filter((each) => each.startsWith('hook-')))
        writeFileSync(join(folder, name), '');
      await refreshHookRuntime({ env: box.env, runtime });
      assert.equal(originalOf(box, (await runSample()).stdout), RUN);
    });

    it("clears away an earlier version's code", async () => {
      await install(box);
      const { folder } = runtimePaths(box.env);
      const current = readdirSync(folder);
      box.write({ '0123456789abcdef.js': '', '0123456789abcdef-linux-x64.v8-cache': '' }, folder);
      await refreshHookRuntime({ env: box.env, runtime });
      assert.deepEqual(readdirSync(folder), current);
    });

    it('is not created by a refresh, nor overwritten when a newer version wrote it', async () => {
      await refreshHookRuntime({ env: box.env, runtime });
      assert.equal(existsSync(join(box.home, '.promptpilot')), false);
      await install(box);
      const { sh } = runtimePaths(box.env);
      const newer = readFileSync(sh, 'utf8').replace(/format \d+/, 'format 99');
      writeFileSync(sh, newer);
      await assert.rejects(refreshHookRuntime({ env: box.env, runtime }), /newer PromptPilot/);
      assert.equal(readFileSync(sh, 'utf8'), newer);
    });

    it('has a Windows form that quotes its paths and always exits 0', () => {
      const env = { PROMPTPILOT_HOME: '/Users/Ana Maria/.promptpilot' };
      const { command } = codexEntries('workspace', env, 'win32')[0].handler;
      const launcher = '\\Users\\Ana Maria\\.promptpilot\\hook\\promptpilot-hook.cmd';
      assert.equal(command, `cmd.exe /d /c call "${launcher}" codex workspace`);
      assert.ok(roleOf(command));
      const lines = windowsLauncher('C:\\100% Code\\Code.exe', env).split('\r\n');
      assert.ok(lines.includes('set "node=C:\\100%% Code\\Code.exe"'));
      assert.deepEqual(lines.slice(-4), [
        'set "ELECTRON_RUN_AS_NODE=1"',
        '"%node%" "%script%" %* 2>nul',
        'exit /b 0',
        '',
      ]);
    });
  });
});
