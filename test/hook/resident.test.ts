import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runtimePaths } from '../../src/agents/hooks/runtime';
import { refusalsOf } from '../../src/session/constraints/enforcement';
import { allowOnce } from '../../src/session/constraints/passes';
import { refreshHookRuntime } from '../../src/setup/hooks/launcher';
import { filesOf, readLooks } from '../../src/turn/watch/looks';
import { isAlive } from '../../src/workspace/owner';
import { readManifest } from '../../src/workspace/snapshots/manifest';
import { storeOf as snapshotsOf } from '../../src/workspace/snapshots/reference';
import { prpt } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { checkoutOf, holdListing } from '../support/snapshots';
import { waitFor } from '../support/wait';
import {
  claudePayload,
  commandOf,
  entryOf,
  eventOf,
  eventsOf,
  faultsOf,
  install,
  originalOf,
  pytestRun,
  residentsOf,
  runCommand,
  runtime,
  stateOf,
  storeOf,
  turnsOf,
} from './support';

const RULE = 'Never edit package.json';

describe("the process that serves an agent's hooks", () => {
  let box;
  let agent;
  let ids = 0;
  const send = async (command, event, more = {}, prefix = '') => {
    const env = { CLAUDE_PID: `${agent.pid}`, PROMPTPILOT_RESIDENT_DISABLE: '', ...more };
    return (await runCommand(box, prefix + command, event, { env })).stdout;
  };
  const hook = (name, fields, ...more) => send(entryOf(box, 'claude', name), eventOf(box, name, fields), ...more);
  const type = (prompt, more) => hook('UserPromptSubmit', { prompt, prompt_id: `p${++ids}` }, more);
  const call = (command, id = `t${++ids}`) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: id });
  const isRefused = async (fields, ...more) => (await hook('PreToolUse', fields, ...more)).includes('"deny"');
  const starts = () => readFileSync(join(box.root, 'starts'), 'utf8').trim().split('\n');
  const files = () => readdirSync(runtimePaths(box.env).residents);
  const residentFile = () => join(runtimePaths(box.env).residents, `${agent.pid}`);
  const ends = (pid) => waitFor(`process ${pid} to end`, () => !isAlive(`${pid}-`));

  beforeEach(async () => {
    box = createSandbox({ files: { 'package.json': '{}', 'notes.txt': 'mine\n' } });
    agent = spawn('sleep', ['300']);
    const nodePath = join(box.root, 'node');
    writeFileSync(nodePath, `#!/bin/sh\necho "$2" >> '${box.root}/starts'\nexec '${process.execPath}' "$@"\n`);
    chmodSync(nodePath, 0o755);
    await prpt(box, ['constraints', '--add', RULE]);
    await install(box, { agents: ['claude'], runtime: { ...runtime, nodePath } });
  });
  afterEach(() => {
    agent.kill();
    box.remove();
  });

  it('starts once, however many hooks come at once, and ends with its agent', async () => {
    const calls = Array.from({ length: 6 }, (_, index) => call(index % 2 ? 'rm package.json' : 'ls'));
    assert.deepEqual(await Promise.all(calls.map((each) => isRefused(each))), [false, true, false, true, false, true]);
    const run = pytestRun(270);
    const answer = await send(commandOf(box, 'claude'), claudePayload(box, run));
    assert.equal(originalOf(box, answer), run);
    assert.deepEqual([starts(), faultsOf(box)], [['resident'], []]);
    const modes = [runtimePaths(box.env).residents, residentFile()].map((path) => statSync(path).mode & 0o777);
    assert.deepEqual(modes, [0o700, 0o600]);

    const [pid] = residentsOf(box);
    agent.kill();
    await ends(pid);
    assert.deepEqual(files(), []);
  });

  it("takes each event's own variables", async () => {
    const output = () => claudePayload(box, pytestRun(270));
    assert.equal(await send(commandOf(box, 'claude'), output(), { PROMPTPILOT_COMPRESS_DISABLE: '1' }), '');
    assert.match(await send(commandOf(box, 'claude'), output()), /PromptPilot shortened/);
    assert.deepEqual(starts(), ['resident']);
  });

  it('leaves a large output or event to a process of its own, and goes on serving', async () => {
    const run = pytestRun(10_000);
    const persistedOutputPath = join(box.root, 'output.txt');
    writeFileSync(persistedOutputPath, run);
    const answer = await send(
      commandOf(box, 'claude'),
      claudePayload(box, run.slice(0, 9000), { persistedOutputPath }),
    );
    assert.deepEqual([originalOf(box, answer), eventsOf(box).length], [run, 1]);
    assert.ok(await isRefused({ ...call('rm package.json'), more: 'x'.repeat(2 ** 21) }));
    assert.ok(await isRefused(call('rm package.json')));
    assert.equal(starts().length, 3);
  });

  it('takes no whole snapshot itself of a checkout that may be large, and the step still waits for one', async () => {
    await type('Say hello');
    const cwd = join(box.project, '.claude/worktrees/side');
    box.git('worktree', 'add', '-q', cwd);
    const listers = join(box.root, 'listers');
    const git = `#!/bin/sh\ncase "$*" in *worktrees/side*ls-files*) echo $PPID >> '${listers}';; esac\nPATH=/usr/bin:/bin exec git "$@"`;
    writeFileSync(join(box.bin, 'git'), git, { mode: 0o755 });
    await hook('PreToolUse', { ...call('sh build.sh'), cwd });

    const [resident] = residentsOf(box);
    assert.ok(resident && !readFileSync(listers, 'utf8').split('\n').includes(`${resident}`));
    const [{ whole }] = readLooks(filesOf(checkoutOf(box), turnsOf(box)[0]));
    assert.deepEqual(
      [...readManifest(snapshotsOf(checkoutOf(box)), whole).files.keys()],
      ['notes.txt', 'package.json'],
    );
    assert.deepEqual(faultsOf(box), []);
  });

  it('is ended when it is stuck, and is tried again after a minute', async () => {
    await isRefused(call('ls'));
    const [pid] = residentsOf(box);
    process.kill(pid, 'SIGSTOP');
    assert.ok(await isRefused(call('rm package.json')));
    await ends(pid);
    assert.deepEqual([await isRefused(call('rm package.json')), residentsOf(box)], [true, []]);
    utimesSync(residentFile(), 1, 1);
    await isRefused(call('ls'));
    assert.deepEqual([await isRefused(call('rm package.json')), residentsOf(box).length], [true, 1]);
  });

  it('never ends another process that has its id', async () => {
    writeFileSync(residentFile(), `${agent.pid} ${agent.pid}-1\n`);
    assert.ok(await isRefused(call('rm package.json')));
    assert.ok(isAlive(`${agent.pid}-`));
  });

  it('gives way to the program of an update', async () => {
    await isRefused(call('ls'));
    const [pid] = residentsOf(box);
    writeFileSync(runtimePaths(box.env).script, '// Of another release.');
    await refreshHookRuntime({ env: box.env, runtime });
    assert.ok(await isRefused(call('rm package.json')));
    await ends(pid);
    assert.equal(residentsOf(box).length, 1);
  });

  it('finishes a long call by itself when an update comes meanwhile', async () => {
    await type('Say hello');
    await type('Go on');
    await isRefused(call('sh build.sh'));
    const letGitFinish = holdListing(box);
    const [pid] = residentsOf(box);
    const before = starts().length;
    const script = hook('PreToolUse', call('sh build.sh'));
    await waitFor('the call to be taken', () => files().map(extname).sort().join() === ',.answer');
    rmSync(residentFile());
    await sleep(4500);
    letGitFinish();
    assert.deepEqual([await script, starts().length], ['', before]);
    await ends(pid);
  });

  it('is passed by when no file can be written', async () => {
    await isRefused(call('ls'));
    assert.ok(await isRefused(call('rm package.json'), {}, 'ulimit -f 0; '));
  });

  it('has its answers given again if they were lost, and counts each once', async () => {
    const unanswered = `${residentFile()}.1`;
    const again = { PROMPTPILOT_RESIDENT_DISABLE: '1', PROMPTPILOT_UNANSWERED: unanswered };
    const twice = async (name, fields) => {
      // The launcher's file has the time of the call.
      const links = [1, 2].map((index) => join(box.root, `call-${++ids}-${index}`));
      writeFileSync(links[0], '');
      linkSync(links[0], links[1]);
      const answers = [];
      for (const link of links) {
        renameSync(link, `${unanswered}.answer`);
        answers.push(
          await hook(
            name,
            fields,
            answers.length > 0 || fields.isSteering ? again : { PROMPTPILOT_RESIDENT_DISABLE: '1' },
          ),
        );
      }
      assert.equal(answers[1], answers[0]);
      return answers[0];
    };
    await prpt(box, ['restart', '--normalizer', 'heuristic']);
    assert.match(await twice('SessionStart', { source: 'startup' }), /Handoff from earlier work[\s\S]*package\.json/);
    await prpt(box, ['constraints', '--add', 'Never edit yarn.lock']);
    assert.match(await twice('UserPromptSubmit', { prompt: 'Tidy up', prompt_id: 'p' }), /yarn\.lock/);
    await twice('UserPromptSubmit', { prompt: 'And be brief', prompt_id: 'p', isSteering: true });
    assert.equal(turnsOf(box)[0].steering.length, 1);
    assert.match(await twice('PreToolUse', call('rm package.json')), /"deny"/);
    const [{ sessionId, id }, ...others] = turnsOf(box);
    await allowOnce(storeOf(box), sessionId, id, 'package.json');
    assert.equal(await twice('PreToolUse', call('rm package.json')), '');
    assert.ok(await isRefused(call('rm package.json')));
    const outcomes = refusalsOf(stateOf(box), sessionId, id).map(({ wasAllowed }) => wasAllowed);
    assert.deepEqual([outcomes, others], [[false, true, false], []]);
  });

  it('loses no refusal, turn or word when it is killed at random points', async () => {
    let seed = 34;
    const random = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    async function whileKilling(work) {
      rmSync(residentFile(), { force: true });
      await isRefused(call('ls'));
      const killing = sleep(random() * 25).then(() => residentsOf(box).map((pid) => process.kill(pid, 'SIGKILL')));
      return (await Promise.all([work(), killing]))[0];
    }
    const prompts = ['one', 'two', 'three', 'four'].map((word) => `Rename ${word} in notes.txt`);
    await type('Say hello');
    for (const [index, prompt] of prompts.entries()) {
      await prpt(box, ['constraints', '--add', `Never edit file${index}.txt`]);
      assert.match(await whileKilling(() => type(prompt)), new RegExp(`file${index}\\.txt`));
      assert.ok(await whileKilling(() => isRefused(call('rm package.json'))));
    }
    const turns = turnsOf(box).slice(1);
    assert.deepEqual(
      turns.map(({ prompt, sessionId, id }) => [prompt, refusalsOf(stateOf(box), sessionId, id).length]),
      prompts.map((prompt) => [prompt, 1]),
    );
  });
});
