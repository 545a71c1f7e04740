// What the readers make of all that the real agents write. No hook of ours and no channel takes part.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as claudeFiles from '../../../src/agents/claude/transcript/thread';
import * as codexFiles from '../../../src/agents/codex/transcript/thread';
import { DRIVERS } from '../../../src/agents/drivers';
import { outcomeOf } from '../../../src/agents/observed-turn';
import { latestOf } from '../../../src/agents/steps';
import { located } from '../../../src/turn/steps/located';
import { startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';
import {
  AGENTS,
  assertUsage,
  cleanUp,
  cleanUps,
  codexScript,
  ESC,
  queuedInClaude,
  setUp,
  spawnSubagent,
} from './set-up';

const FILES = { 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n', 'sub/keep': '' };
const ARGS = {
  claude: ['--permission-mode', 'manual', '--allowedTools', 'Bash', 'Edit', 'EnterWorktree'],
  codex: ['--no-daemon', '-s', 'workspace-write', '-a', 'on-request', '-c', 'tools.update_plan.enabled=true'],
};
const READY = { claude: /manual mode|for shortcuts/, codex: /gpt-\S+ .*· .*project/i };
const QUESTION = {
  header: 'Kind',
  question: 'Which?',
  options: ['Red', 'Blue'].map((label) => ({ label, description: label })),
};

const use = (name, input) => ({ blocks: [{ type: 'tool_use', name, input }] });
const call = (name, input) => ({ blocks: [{ type: 'function_call', name, arguments: JSON.stringify(input) }] });
const script = (input) => ({ blocks: [{ type: 'custom_tool_call', name: 'exec', input }] });
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;

/** The agent in a terminal, followed as the sidebar follows it. */
async function open(id, args = [], prepare = (_box) => {}) {
  const { box, model } = await setUp(id, { files: FILES });
  prepare(box);
  const start = { id: 'none', cwd: box.project, launchedAt: Date.now(), thread: null, messageDigest: null };
  const watcher = DRIVERS[id].watch({ ...start, slashCommand: false }, box.env);
  const command = { shellPath: join(box.bin, id), shellArgs: [...args, ...ARGS[id]], cwd: box.project };
  const terminal = startTerminal(command, box.env);
  cleanUps.push(() => {
    terminal.dispose();
    return terminal.closed;
  });
  await terminal.sees(READY[id]);

  const stepsOf = (turn) =>
    located(latestOf(turn.steps), box.project).sort((a, b) => a.at - b.at || (a.order ?? 0) - (b.order ?? 0));
  const turnOf = (prompt) => watcher.turns.find((turn) => turn.prompt === prompt);
  const until = (what, check) =>
    waitFor(
      what,
      async () => {
        await watcher.poll(terminal.pid);
        return check();
      },
      30_000,
    ).catch((error) => {
      throw new Error(`${error.message}\n${terminal.screen()}`);
    });
  const running = (prompt, check) => until(`${check}`, () => turnOf(prompt) && stepsOf(turnOf(prompt)).find(check));

  /** The turn's steps once it has ended, which must be those that its finished transcript gives. */
  async function ended(prompt) {
    const live = await until(`the end of "${prompt}"`, () => turnOf(prompt)?.end && turnOf(prompt));
    const files = id === 'claude' ? claudeFiles : codexFiles;
    const path = await files.findTranscript(live.threadId, box.env);
    const part = { threadId: live.threadId, transcript: path, offset: 0, since: 0 };
    const reread = async () => (await files.readThread(path, part, box.env)).find((turn) => turn.prompt === prompt);
    assert.deepEqual(stepsOf(await reread()), stepsOf(live));
    return { turn: live, steps: stepsOf(live), path, reread };
  }
  return { box, model, terminal, running, ended };
}

/** Each step has at least what is expected of it. */
function assertSteps(steps, expected) {
  const known = steps.map((step, index) => {
    const names = Object.keys(expected[index] ?? step);
    return Object.fromEntries(names.map((name) => [name, step[name]?.trim?.() ?? step[name]]));
  });
  assert.deepEqual(known, expected);
}

const said = (text, from = 'agent') => ({ kind: 'message', from, text });
const ran = (command, exitCode, more = {}) => ({ kind: 'command', command, exitCode, ...more });

describe("the steps in an agent's transcript", () => {
  afterEach(cleanUp);

  for (const id of AGENTS) {
    it(`${id}: commands, in a folder and in the background, and steering`, async () => {
      const { box, model, terminal, running, ended } = await open(id);
      const later = 'until [ -e go ]; do sleep 0.1; done; echo late; touch gone; exit 2';
      const waits = 'until [ -e gone ]; do sleep 0.1; done; sleep 1';
      const inBackground = {
        claude: use('Bash', { command: later, run_in_background: true }),
        codex: codexScript(`exec_command({cmd: '${later}', yield_time_ms: 250})`),
      };
      const inFolder = {
        claude: [{ shell: ['cd sub', 'echo bad; exit 3', 'cd ..'] }],
        codex: [codexScript('exec_command({cmd: "echo bad; exit 3", workdir: "sub"})')],
      };
      model.script({ text: 'Looking.', shell: 'echo hi' }, ...inFolder[id], inBackground[id], { shell: waits });
      await terminal.submit('work');
      await running('work', (step) => step.command === waits && step.endedAt === null);
      await running('work', (step) => step.command === later && step.isBackground && step.endedAt === null);
      box.write({ go: '' });

      const { turn, steps } = await ended('work');
      const others = steps.filter(({ command }) => !command?.startsWith('cd '));
      assertSteps(others, [
        said('Looking.'),
        ran('echo hi', 0, { output: 'hi', cwd: '.', isBackground: false }),
        ran('echo bad; exit 3', 3, { output: 'bad', cwd: 'sub' }),
        ran(later, 2, { isBackground: true }),
        ran(waits, 0),
        said('Done.'),
      ]);
      assert.match(others[3].output, /^late\n/);
      assert.ok(others[4].endedAt - others[4].at >= 1000);
      assertUsage(outcomeOf([turn], 'finished'), model.requests);
      assert.equal(latestOf(turn.requests).length, model.requests.length);

      model.script({ shell: 'until [ -e heard ]; do sleep 0.1; done' });
      await terminal.submit('linger');
      await running('linger', (step) => step.kind === 'command');
      await terminal.submit('and hurry');
      await terminal.sees(/queued|after next tool|Done\..*Done\./is);
      if (id === 'claude') await queuedInClaude(box, 'and hurry');
      // Codex stops waiting for the command when it is steered, so the command outlives the turn.
      else await running('linger', (step) => step.text === 'Done.');
      box.write({ heard: '' });
      await running('linger', (step) => step.exitCode === 0);
      assertSteps((await ended('linger')).steps, [{ kind: 'command' }, said('and hurry', 'user'), said('Done.')]);
    });

    it(`${id}: a subagent with its own steps and requests`, async () => {
      const { model, terminal, ended } = await open(id);
      const either = ({ headers, userText, toolOutputs }) => {
        const isSubagent = headers['x-openai-subagent'] || !userText.includes('delegate');
        if (!isSubagent) return { text: 'Waiting.' };
        return toolOutputs.at(-1)?.includes('inside') ? { text: 'The report.' } : { shell: 'echo inside; exit 5' };
      };
      model.script({ blocks: [spawnSubagent[id]] }, ...Array(6).fill(either));
      await terminal.submit('delegate');
      const { turn, steps } = await ended('delegate');
      assertSteps(steps.slice(0, 1), [{ kind: 'subagent', task: 'the side task', report: 'The report.' }]);
      const isInside = ({ parent }) => parent === steps[0].id;
      assertSteps(steps.filter(isInside), [ran('echo inside; exit 5', 5), said('The report.')]);
      assert.equal(latestOf(turn.requests).filter(isInside).length, 2);
    });

    it(`${id}: a command typed after "!"`, async () => {
      const { terminal, ended } = await open(id);
      terminal.press('!');
      await terminal.submit('echo x > f; echo "<a>"');
      const { turn, steps } = await ended('!echo x > f; echo "<a>"');
      assertSteps(steps.slice(0, 1), [{ command: 'echo x > f; echo "<a>"', output: '<a>', isUsers: true, cwd: '.' }]);
      assert.deepEqual([turn.end, turn.isUsers], ['finished', true]);
    });
  }

  it('claude: reads, edits, tasks, approvals, and a command that Esc stops', async () => {
    const { box, model, terminal, running, ended } = await open(
      'claude',
      ['--disallowedTools=Bash(git push:*)'],
      ({ env }) => {
        env.CLAUDE_CODE_ENABLE_TODO_TOOLS = '1';
      },
    );
    const file = (name) => ({ file_path: join(box.project, name) });
    model.script(
      use('Read', file('a.txt')),
      ...['one', 'nine'].map((old) => use('Edit', { ...file('a.txt'), old_string: old, new_string: '1' })),
      use('TaskCreate', { subject: 'Tidy', description: 'Tidy up' }),
      use('TaskUpdate', { taskId: '1', status: 'completed' }),
      { shell: 'git push' },
      ...['yes.txt', 'no.txt'].map((name) => use('Write', { ...file(name), content: 'new\n' })),
      { shell: 'touch began; sleep 60' },
    );
    await terminal.submit('edit');
    await terminal.answer(/create yes\.txt/, '\r');
    await terminal.answer(/create no\.txt/, ESC);
    assertSteps((await ended('edit')).steps, [
      { kind: 'read', path: 'a.txt' },
      { kind: 'edit', path: 'a.txt', diff: '@@ -1,2 +1,2 @@\n-one\n+1\n two', hasFailed: false },
      { kind: 'edit', path: 'a.txt', hasFailed: true },
      { kind: 'tasks', tasks: [{ id: '1', text: 'Tidy', status: 'pending' }], isWhole: false },
      { kind: 'tasks', tasks: [{ id: '1', text: null, status: 'done' }] },
      { kind: 'approval', what: 'Shell: git push', decision: 'denied' },
      { kind: 'edit', path: 'yes.txt', diff: '+new' },
      { kind: 'approval', decision: 'allowed' },
      { kind: 'approval', what: `Edit: ${file('no.txt').file_path}`, decision: 'denied' },
    ]);

    await terminal.submit('wait');
    await running('wait', () => existsSync(join(box.project, 'began')));
    terminal.press(ESC);
    assertSteps((await ended('wait')).steps, [ran('touch began; sleep 60', null)]);
  });

  it('claude: a question with its answer, and a plan that is turned down', async () => {
    const { model, terminal, running, ended } = await open('claude');
    const planFile = ({ raw }) => /[^\s"]*\/home ü\/\.claude\/plans\/[\w-]+\.md/.exec(raw)[0];
    model.script(
      use('AskUserQuestion', { questions: [{ ...QUESTION, multiSelect: false }] }),
      use('EnterPlanMode', {}),
      (request) => use('Write', { file_path: planFile(request), content: '# Paint it\n' }),
      use('ExitPlanMode', {}),
    );
    await terminal.submit('plan');
    await running('plan', (step) => step.kind === 'question' && step.answer === null);
    await terminal.answer(/[❯›] 1\. Red/, '\r');
    await terminal.answer(/like to proceed/, ESC);
    assertSteps((await ended('plan')).steps, [
      { kind: 'question', question: 'Which?', options: ['Red', 'Blue'], answer: 'Red' },
      { kind: 'tool', name: 'EnterPlanMode', hasFailed: false },
      { kind: 'edit', checkout: undefined },
      { kind: 'plan', text: '# Paint it', isApproved: false },
    ]);
  });

  it("claude: each request's speed, region and server tools, and a compaction in mid-turn", async () => {
    const { model, terminal, ended } = await open('claude');
    const tokens = { input_tokens: 395_000, output_tokens: 9 };
    const extras = { service_tier: 'priority', speed: 'fast', inference_geo: 'us' };
    const serverTools = { server_tool_use: { web_search_requests: 2, web_fetch_requests: 0 } };
    model.script({ shell: 'true' }, { shell: 'true', override: { usage: { ...tokens, ...extras, ...serverTools } } });
    await terminal.submit('fill');
    const { turn, steps } = await ended('fill');
    assert.deepEqual([turn.end, turn.lastMessage], ['finished', 'Done.']);
    const requests = latestOf(turn.requests);
    const { tier, speed, region, serverTools: used } = requests.find(({ usage }) => usage[0].inputTokens === 395_000);
    assert.deepEqual([tier, speed, region, used], ['priority', 'fast', 'us', { web_search: 2 }]);
    assert.ok(steps.find(({ kind }) => kind === 'compaction').tokensBefore >= 395_000);
    assert.deepEqual(
      requests.map(({ usage }) => usage[0].model),
      model.requests.map(({ body }) => body.model),
    );
  });

  it('claude: a transcript that moves into a worktree, and with /cd', async () => {
    const { model, terminal, ended } = await open('claude');
    await terminal.submit('stay');
    const before = await ended('stay');
    model.script(
      { shell: 'echo main' },
      use('EnterWorktree', { name: 'side' }),
      { shell: 'touch f' },
      { text: 'Moved.' },
    );
    await terminal.submit('move');
    const { turn, steps, path } = await ended('move');
    assert.deepEqual([existsSync(before.path), turn.end, turn.lastMessage], [false, 'finished', 'Moved.']);
    assertUsage(outcomeOf([turn], 'finished'), model.requests.slice(1));
    const places = steps
      .filter(({ kind }) => kind === 'command')
      .map(({ checkout, cwd }) => [checkout.split('@')[0], cwd]);
    assert.deepEqual(places, [
      ['', '.'],
      ['side', '.'],
    ]);
    assert.equal((await before.reread()).lastMessage, 'Done.');

    await terminal.submit('/cd sub');
    await terminal.sees(/Moved to/);
    await terminal.submit('again');
    assert.notEqual((await ended('again')).path, path);
  });

  it('codex: patches, scripts, tasks, approvals and the tier', async () => {
    const { box, model, terminal, running, ended } = await open('codex', ['-c', 'service_tier="priority"']);
    const escalated = (cmd) =>
      codexScript(`exec_command({cmd: "${cmd}", sandbox_permissions: "require_escalated", justification: "?"})`);
    const change = patch('*** Update File: a.txt\n@@\n-one\n+1\n*** Add File: new.txt\n+new\n*** Delete File: b.txt');
    const search = {
      type: 'web_search_call',
      id: 'ws',
      status: 'completed',
      action: { type: 'search', query: 'retry' },
    };
    const loop = 'for (const cmd of ["echo 1", "exit 2"]) await tools.exec_command({cmd})';
    model.script(
      { blocks: [search, ...script(`const change = \`${change}\`;\nawait tools.apply_patch(change);`).blocks] },
      codexScript(`apply_patch(${JSON.stringify(patch('*** Update File: a.txt\n@@\n-nine\n+9'))})`),
      script(loop),
      codexScript("update_plan({plan: [{step: 'Tidy', status: 'in_progress'},]})"),
      escalated('touch yes.txt'),
      escalated('touch no.txt'),
    );
    await terminal.submit('edit');
    await terminal.answer(/\$ touch yes/, 'y');
    await terminal.answer(/\$ touch no/, ESC);
    await running('edit', (step) => step.decision === 'denied');
    const { turn, steps, path, reread } = await ended('edit');
    assertSteps(steps, [
      { kind: 'tool', name: 'web_search', input: 'retry' },
      { kind: 'edit', path: 'a.txt', diff: '@@ -1,2 +1,2 @@\n-one\n+1\n two', hasFailed: false },
      { kind: 'edit', path: 'b.txt', diff: '-b' },
      { kind: 'edit', path: 'new.txt', diff: '+new' },
      { kind: 'edit', path: 'a.txt', hasFailed: true },
      { kind: 'tool', name: 'exec', input: loop },
      ran('echo 1', 0),
      ran('exit 2', 2),
      { kind: 'tasks', tasks: [{ id: '1', text: 'Tidy', status: 'in-progress' }], isWhole: true },
      ran('touch yes.txt', 0),
      { kind: 'approval', what: 'Shell: touch yes.txt', decision: 'allowed' },
      { kind: 'approval', what: 'Shell: touch no.txt', decision: 'denied' },
    ]);
    assert.deepEqual([turn.requests[0].tier, turn.requests[0].serverTools], ['priority', { web_search: 1 }]);

    const archive = join(box.home, '.codex/archived_sessions');
    mkdirSync(archive);
    renameSync(path, join(archive, basename(path)));
    assert.deepEqual((await reread()).steps, turn.steps);
  });

  it('codex: a question with its answer, and a plan', async () => {
    const { model, terminal, ended } = await open('codex');
    // Codex takes keys before its thread is open, and the opening undoes a change of mode. Only a turn shows it is open.
    await terminal.submit('start');
    await ended('start');
    model.script(call('request_user_input', { questions: [{ ...QUESTION, id: 'colour' }] }), {
      text: '<proposed_plan>\n# Paint it\n</proposed_plan>',
    });
    await terminal.sees(/Worked for/);
    await terminal.submit('/plan');
    await terminal.sees(/Plan mode \(shift\+tab/);
    await terminal.submit('think');
    await terminal.answer(/enter to submit/, '\r');
    assertSteps((await ended('think')).steps, [
      { kind: 'question', question: 'Which?', options: ['Red', 'Blue'], answer: 'Red' },
      { kind: 'plan', text: '# Paint it' },
    ]);
  });
});

describe("Claude Code's own command as the first prompt", () => {
  afterEach(cleanUp);

  it('is answered as in a later turn', async () => {
    const { newSlot, request, model, folder } = await setUp('claude');
    const run = (task) => newSlot(join(folder, task)).run(request(task, { slashCommand: true }));
    const context = await run('/context');
    assert.match(context.lastMessage, /^## Context Usage/);
    const unknown = await run('/nosuch');
    assert.deepEqual(
      [unknown.status, unknown.error, model.requests.length],
      ['failed', 'Claude Code reported: Unknown command: /nosuch', 0],
    );
  });
});
