// Every script that we write or ship, under ShellCheck and each shell that can be /bin/sh.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { setTrap } from '../../../src/agents/claude/hooks/trap';
import { runtimePaths } from '../../../src/agents/hooks/runtime';
import { jobScript } from '../../../src/agents/terminal/posix-launcher';
import { runFiles } from '../../../src/agents/terminal/run-folder';
import { shellLauncher } from '../../../src/setup/hooks/launcher-scripts';
import { shellStarter } from '../../../src/setup/prpt-starter';
import { eventOf, install, residentsOf } from '../../hook/support';
import { PRPT, prpt } from '../../support/prpt';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';

const SHELLS = {
  dash: ['dash'],
  bash: ['bash', '--posix'],
  zsh: ['zsh', '--emulate', 'sh'],
  BusyBox: ['busybox', 'sh'],
};
const PROMPT = `it's "$(id)" \\n é\n\n`;
const ECHO = 'console.log(JSON.stringify(process.argv.slice(1)))';
const AGENT = `const [role, path, ...rest] = process.argv.slice(2);
if (role === 'serve') require('net').createServer().listen(path);
else require('fs').writeFileSync('called', JSON.stringify([role, path, ...rest])), process.exit(7);`;

describe('our shell scripts', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ git: false, name: "it's $HOME é", files: { 'agent.cjs': AGENT } });
  });
  afterEach(() => box.remove());

  const files = () => runFiles(box.root, 'run');
  const server = () => {
    const socket = join(box.root, 'socket');
    const endMark = join(box.root, 'ended');
    return { args: ['agent.cjs', 'serve', socket], socket, endMark, terminalArgs: ['agent.cjs', 'joined'] };
  };
  const job = (more) => {
    const agent = { name: 'Agent', executable: process.execPath, args: ['agent.cjs', 'alone'] };
    return jobScript({ ...agent, cwd: box.project, storageVariable: 'HOME', server: null, ...more }, files());
  };
  const launcher = (node = process.execPath) => shellLauncher(node, box.env);
  const starter = (script = PRPT) => shellStarter({ nodePath: process.execPath, script });

  /** The codes are of what is meant: SC2016, a `$` in single quotes. */
  async function assertClean(script: string, shell: string, ...allowed: string[]) {
    const args = ['--shell', shell, '--exclude', ['SC2016', ...allowed].join(), '-'];
    const { stdout, failed, shortMessage } = await execa('shellcheck', args, { input: script, reject: false });
    assert.ok(!failed, stdout || shortMessage);
  }

  it('pass ShellCheck', async () => {
    await assertClean(readFileSync(join(repositoryRoot, '.ci/run'), 'utf8'), 'sh');
    await assertClean(starter(), 'sh');
    // As dash, which like each shell below has the tests -nt, -ef and -O that POSIX lacked before 2024.
    await assertClean(launcher('/opt/node-20.1.0/bin/node'), 'dash');
    for (const handover of ['argument', 'input', 'mention', null]) await assertClean(job({ handover }), 'dash');
    await assertClean(job({ handover: 'argument', server: server() }), 'dash');
    const CLAUDE_ENV_FILE = join(box.root, 'trap.sh');
    setTrap({ transcript_path: '/slug/a.jsonl', session_id: 'a' }, box.project, { ...box.env, CLAUDE_ENV_FILE });
    await assertClean(readFileSync(CLAUDE_ENV_FILE, 'utf8'), 'bash');
  });

  for (const [name, [shell, ...flags]] of Object.entries(SHELLS)) {
    describe(`under ${name}`, () => {
      function run(script: string, ...args: string[]) {
        box.write({ 'script.sh': script }, box.root);
        const options = { cwd: box.project, env: box.env, extendEnv: false, reject: false, input: '' };
        return execa(shell, [...flags, join(box.root, 'script.sh'), ...args], options);
      }

      it('start the hook, also after its Node has moved', async () => {
        const { script, folder } = runtimePaths(box.env);
        assert.deepEqual([(await run(launcher(), 'turn', 'claude')).exitCode, existsSync(folder)], [0, false]);
        box.write({ [script]: ECHO }, '/');
        box.write({ 'node-20.2.0/node': `#!/bin/sh\nexec '${process.execPath}' "$@"\n` }, box.home);
        chmodSync(join(box.home, 'node-20.2.0/node'), 0o755);
        for (const node of [process.execPath, join(box.home, 'node-20.1.0/node'), '/nowhere/node']) {
          const { stdout, stderr } = await run(launcher(node), 'turn', 'claude', PROMPT);
          assert.deepEqual([stdout, stderr], [JSON.stringify([script, 'turn', 'claude', PROMPT]), ''], node);
        }
      });

      it('give each event whole to one resident process, and take over when that is stuck', async () => {
        await install(box, { agents: ['claude'] });
        await prpt(box, ['constraints', '--add', 'Never edit package.json']);
        const { sh } = runtimePaths(box.env);
        async function refusal(command: string) {
          const event = eventOf(box, 'PreToolUse', {
            tool_name: 'Bash',
            tool_input: { command },
            tool_use_id: command,
          });
          const env = { ...box.env, CLAUDE_PID: `${process.pid}` };
          const options = { cwd: box.project, env, extendEnv: false, input: JSON.stringify(event) };
          const { stdout, stderr } = await execa(shell, [...flags, sh, 'check', 'claude'], options);
          return stderr + (stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision);
        }
        const forbidden = `printf '%s\\n' "é $HOME" > package.json`;
        assert.deepEqual([await refusal('ls'), await refusal(forbidden)], ['', 'deny']);
        const [pid, ...others] = residentsOf(box);
        assert.deepEqual([await refusal('rm package.json'), residentsOf(box), others], ['deny', [pid], []]);
        process.kill(pid, 'SIGSTOP');
        assert.deepEqual([await refusal('mv package.json other'), residentsOf(box)], ['deny', []]);
      });

      it("run the agent with its prompt whole, report its exit, and end the agent's server", async () => {
        box.write({ [files().prompt]: PROMPT, [files().job]: job({ handover: 'argument', server: server() }) }, '/');
        const terminal = startTerminal({ shellPath: shell, shellArgs: [...flags, files().job], cwd: '/' }, box.env);
        try {
          await terminal.sees(/^Agent exited with code 7\. Press Enter to close\.$/);
          assert.deepEqual(JSON.parse(readFileSync(join(box.project, 'called'), 'utf8')), ['joined', '--', PROMPT]);
          assert.equal(readFileSync(files().exitCode, 'utf8'), '7\n');
          const pid = Number(readFileSync(files().serverPid, 'utf8'));
          await waitFor('the server to end', async () => !/^[^Z]/.test(await stateOf(pid)));
        } finally {
          terminal.dispose();
          await terminal.closed;
        }
      });

      it('start prpt with its arguments and exit code, or say that it has moved', async () => {
        const { version } = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));
        assert.equal((await run(starter(), '--version')).stdout, version);
        const wrong = await run(starter(), '--cwd', "it's gone", 'hello');
        assert.deepEqual([wrong.exitCode, /it's gone is not a folder/.test(wrong.stderr)], [2, true]);
        const moved = await run(starter('/nowhere/prpt.cjs'));
        assert.deepEqual([moved.exitCode, /Open the PromptPilot view/.test(moved.stderr)], [1, true]);
      });
    });
  }
});

const stateOf = async (pid: number) => (await execa('ps', ['-o', 'stat=', '-p', `${pid}`], { reject: false })).stdout;
