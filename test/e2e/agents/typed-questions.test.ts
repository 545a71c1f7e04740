// Claude Code asks our question about a vague prompt itself, and lends the small model its login.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { findAgents } from '../../../src/agents/installed';
import { loadPrices } from '../../../src/models/prices';
import { openCurrent } from '../../../src/session/store';
import { newTurnId } from '../../../src/session/turn-ids';
import { hooksForLaunch } from '../../../src/setup/hooks/launcher';
import { agentSpending, smallModelSpending } from '../../../src/telemetry/report/spending';
import { runTurn } from '../../../src/turn/life/run';
import { sendAsTyped } from '../../../src/turn/plan';
import { newTurn } from '../../../src/turn/turn';
import { updateTurn } from '../../../src/turn/turn-store';
import { THIS_PROCESS } from '../../../src/workspace/owner';
import { readSharedSettings } from '../../../src/workspace/shared-settings';
import { eventsOf, install, runtime, stateOf, storeOf, turnsOf } from '../../hook/support';
import { PRPT } from '../../support/prpt';
import { inAskedForm, specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { ARGS, count, withHooks } from './by-hand';
import { claudeTranscripts, cleanUp, cleanUps, ESC, setUp, USUAL_ARGS } from './set-up';

const VAGUE = 'make it better';
const QUESTION = 'Which part should be better?';
const ANSWER = 'Shorten notes.txt';
const BRIEF = 'The notes are in notes.txt.';
const asking = () => specReply({ route: 'clarify', question: QUESTION, options: [ANSWER, 'Start in src/made-up.ts'] });
const briefing = () => specReply({ downstream_prompt: BRIEF, memory_record: 'Shorten the notes' });
const DIALOG = /Send as it is/;

async function routed(normalizer = 'slm-subscription-v2', agent = 'claude') {
  const parts = await withHooks(agent, { rule: null });
  parts.box.write({ '.promptpilot/settings.json': JSON.stringify({ normalizer }) }, parts.box.home);
  await parts.prpt('install-hook', '--route');
  const read = () => waitFor('the reading', () => parts.turns().at(-1)?.isReadLate && parts.turns().at(-1));
  return { ...parts, read };
}

/** From now on the agent's program only notes its arguments. */
function countStarts(box, agent) {
  const [program, log] = [join(box.bin, agent), join(box.root, 'starts')];
  rmSync(program);
  writeFileSync(program, `#!/bin/sh\necho "$*" >> '${log}'\n`, { mode: 0o755 });
  writeFileSync(log, '');
  return () => readFileSync(log, 'utf8').split('\n').filter(Boolean);
}

/** A turn from the sidebar, which leaves its terminal open. */
async function inOurTerminal(id, { installed }) {
  const { box, model, terminals, newSlot } = await setUp(id, { files: { 'notes.txt': '' } });
  box.write({ '.promptpilot/settings.json': '{"routeInAgent": true, "normalizer": "slm-subscription-v2"}' }, box.home);
  if (installed) await install(box, { agents: [id], approve: true });
  const [store, stateFolder, { env }] = [storeOf(box), stateOf(box), box];
  const checkout = { folder: box.project, stateFolder, env, store, settings: readSharedSettings(stateFolder, env) };
  const start = { sessionId: await openCurrent(store), id: newTurnId(store), source: 'editor', owner: THIS_PROCESS };
  const turn = sendAsTyped(newTurn({ ...start, prompt: 'Add paging' }), '');
  const onLaunched = (terminal) => updateTurn(store, turn, ({ run }) => ({ run: { ...run, terminal } }));
  const slot = newSlot();
  await runTurn(checkout, turn, {
    ...{ agent: (await findAgents(env))[0], cwd: box.project, args: USUAL_ARGS[id], memory: 'native' },
    hooks: await hooksForLaunch(id, runtime, env),
    checking: { verify: null, signal: new AbortController().signal },
    launch: (request, onEvent) => slot.run(request, { onEvent, onLaunched }),
  });
  const read = () => waitFor('the reading', () => turnsOf(box).find(({ isReadLate }) => isReadLate));
  return { box, model, terminal: terminals.last(), read };
}

/** Stream-json as Claude Code's own editor extension speaks it. */
function startHost(box, entrypoint) {
  const streamJson = ['--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];
  const child = execa(join(box.bin, 'claude'), [...streamJson, '--permission-prompt-tool', 'stdio', ...ARGS.claude], {
    cwd: box.project,
    env: { ...box.env, CLAUDE_CODE_ENTRYPOINT: entrypoint },
    extendEnv: false,
    reject: false,
  });
  const messages = [];
  const reading = (async () => {
    for await (const line of child) if (line.startsWith('{')) messages.push(JSON.parse(line));
  })();
  cleanUps.push(async () => {
    child.stdin.end();
    await reading;
  });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  return {
    send,
    say: (content) => send({ type: 'user', message: { role: 'user', content } }),
    next: (...types) => waitFor(`${types}`, () => messages.find(({ type }) => types.includes(type))),
  };
}

describe('a vague prompt typed in Claude Code', () => {
  afterEach(cleanUp);

  it('gets a native question, and goes unchanged with the answer, with no second agent started', async () => {
    const { box, model, start, ended, read } = await routed();
    const { terminal } = await start('terminal');
    const starts = countStarts(box, 'claude');
    model.scriptSmall(asking(), briefing());
    await terminal.submit(VAGUE);
    await terminal.sees(DIALOG);
    assert.match(terminal.screen(), new RegExp(`${QUESTION}[^]*${ANSWER}`));
    assert.deepEqual([/made-up/.test(terminal.screen()), model.requests.length], [false, 0]);
    await terminal.answer(DIALOG, '\r');
    await ended(1);

    const turn = await read();
    assert.deepEqual([count(model.requests[0].raw, VAGUE), count(model.requests[0].raw, ANSWER)], [1, 1]);
    assert.deepEqual([turn.prompt, turn.clarification], [VAGUE, { question: QUESTION, answer: ANSWER }]);
    assert.deepEqual([turn.decision.route, turn.decision.spec.memory_record], ['act', 'Shorten the notes']);
    assert.deepEqual([turn.smallModelCalls.length, model.smallRequests.length, starts()], [2, 2, []]);
  });

  it('goes as it is after Esc on the question, which the offline rules can ask too', async () => {
    const { model, start, ended } = await routed('heuristic');
    const { terminal } = await start('terminal');
    await terminal.submit(VAGUE);
    await terminal.answer(DIALOG, ESC);
    const [turn] = await ended(1);
    assert.deepEqual([count(model.requests[0].raw, VAGUE), turn.clarification], [1, null]);
    assert.doesNotMatch(model.requests[0].raw, /user was asked/);
  });

  it('is back in the input box after Esc while the small model is waited for', async () => {
    const { model, start, ended } = await routed();
    const { terminal } = await start('terminal');
    model.scriptSmall({ stall: true });
    await terminal.submit(VAGUE);
    await waitFor('the small model', () => model.smallRequests.length > 0);
    terminal.press(ESC);
    const [stopped] = await ended(1);
    assert.deepEqual([stopped.phase, stopped.decision.failure, model.requests.length], ['interrupted', null, 0]);
    terminal.press('\r');
    await terminal.sees(/Done\./);
    assert.equal(count(model.requests[0].raw, VAGUE), 1);
  });

  it('takes the brief along when the small model has no question, and goes without it when that stalls', async () => {
    for (const [small, briefs] of [
      [briefing(), 1],
      [{ stall: true }, 0],
    ]) {
      const { model, start } = await routed();
      model.scriptSmall(small);
      model.script({ shell: 'echo one' });
      await (await start('terminal')).say(VAGUE).catch(() => waitFor('a request', () => model.requests[1]));
      assert.deepEqual(
        model.requests.map(({ raw }) => [count(raw, VAGUE), count(raw, BRIEF)]),
        Array(2).fill([1, briefs]),
      );
    }
  });

  it("is put to an editor's user over stream-json", async () => {
    const { box, model } = await routed();
    const host = startHost(box, 'claude-vscode');
    model.scriptSmall(asking(), briefing());
    host.say(VAGUE);
    const { request, request_id } = await host.next('control_request');
    assert.equal(request.input.questions[0].question, QUESTION);
    const updatedInput = { ...request.input, answers: { [QUESTION]: 'my own words' } };
    const response = { subtype: 'success', request_id, response: { behavior: 'allow', updatedInput } };
    host.send({ type: 'control_response', response });
    await host.next('result');
    assert.deepEqual([count(model.requests[0].raw, VAGUE), count(model.requests[0].raw, 'my own words')], [1, 1]);
  });

  for (const way of ['claude -p', 'a script on the SDK']) {
    it(`is neither questioned nor held in ${way}`, async () => {
      const { box, model, start, read } = await routed();
      async function reply(request) {
        await waitFor('the agent to be asked', () => model.requests.length > 0);
        return inAskedForm(request, asking());
      }
      // If the agent exits before the reply, a new process asks again.
      model.scriptSmall(reply, reply);
      if (way === 'claude -p') await (await start('headless')).say(VAGUE);
      else {
        const host = startHost(box, 'sdk-ts');
        host.say(VAGUE);
        assert.equal((await host.next('result', 'control_request')).type, 'result');
      }
      const { decision, clarification } = await read();
      assert.deepEqual([decision.route, decision.failure, clarification], ['act', null, null]);
    });
  }

  for (const installed of [false, true]) {
    it(`is asked about once in our own terminal, ${installed ? 'with' : 'without'} installed hooks`, async () => {
      const { model, terminal, read } = await inOurTerminal('claude', { installed });
      model.scriptSmall(asking(), briefing());
      await terminal.submit('make everything faster');
      await terminal.answer(DIALOG, '\r');
      const { clarification, smallModelCalls } = await read();
      await waitFor('the request', () => model.requests[1]);
      assert.deepEqual([clarification.answer, count(model.requests[1].raw, ANSWER)], [ANSWER, 1]);
      assert.deepEqual(
        [smallModelCalls.map(({ isByAgent }) => isByAgent), model.smallRequests.length],
        [[true, true], 2],
      );
    });
  }

  it('leaves no mod behind once the hooks are removed from the last project that routes', async () => {
    const { box, prpt } = await routed();
    const other = join(box.root, 'other');
    box.write({ 'other/notes.txt': '' }, box.root);
    const inOther = (...args) =>
      execa('node', [PRPT, ...args], { cwd: other, env: box.env, extendEnv: false, input: '' });
    await inOther('install-hook', '--route');
    const skills = join(box.home, '.claude/skills');
    await prpt('uninstall-hook');
    assert.deepEqual(readdirSync(skills), ['promptpilot-routing']);
    await inOther('uninstall-hook');
    assert.equal(existsSync(skills), false);

    await inOther('install-hook', '--route');
    rmSync(other, { recursive: true });
    await prpt('uninstall-hook');
    assert.deepEqual([skills, join(box.home, '.promptpilot/routes-claude')].filter(existsSync), []);
  });
});

describe('the running agent as the small model of a typed prompt', () => {
  afterEach(cleanUp);

  it('has its cost counted once, although Claude Code reports it too', async () => {
    const { box, model, start, read } = await routed();
    model.scriptSmall(briefing());
    model.script(() => read().then(() => ({ text: 'Done.' })));
    await (await start('headless')).say('Shorten the notes in notes.txt');
    const event = eventsOf(box).findLast(({ type }) => type === 'turn');
    const prices = await loadPrices({});
    const [own, small] = [agentSpending(event, prices), smallModelSpending(event.smallModelCalls, prices)];
    const reportedCostUsd = Number(/"totalCostUSD":([\d.e-]+)/.exec(claudeTranscripts(box)[0])[1]);
    assert.deepEqual([small.costUsd > 0, small.listPrice], [true, false]);
    for (const { costUsd } of [own, agentSpending({ ...event, reportedCostUsd }, prices)])
      assert.equal((costUsd + small.costUsd).toFixed(8), reportedCostUsd.toFixed(8));
  });

  it('gives way to a process when Claude Code exits before it has replied', async () => {
    const { model, start, read } = await routed();
    model.scriptSmall({ stall: true }, briefing(), briefing());
    model.script(() => waitFor('the small model', () => model.smallRequests[0]).then(() => ({ text: 'Done.' })));
    await (await start('headless')).say('Shorten the notes in notes.txt');
    const { decision, smallModelCalls } = await read();
    assert.deepEqual([decision.spec.memory_record, smallModelCalls.length], ['Shorten the notes', 1]);
  });

  it("is Codex's server in our terminal", async () => {
    const { box, model, terminal, read } = await inOurTerminal('codex', { installed: true });
    const starts = countStarts(box, 'codex');
    model.scriptSmall(briefing());
    await terminal.submit('Shorten the notes in notes.txt');
    assert.deepEqual([(await read()).decision.spec.memory_record, starts()], ['Shorten the notes', []]);
  });

  it("is Codex's shared server for a Codex started by hand, and records no turn of its own", async () => {
    const { box, model, start, read, turns } = await routed('slm-subscription-v2', 'codex');
    const options = { cwd: box.home, env: box.env, extendEnv: false, reject: false };
    const server = execa(join(box.bin, 'codex'), ['app-server', '--listen', 'unix://'], options);
    cleanUps.push(() => server.kill() && server);
    await waitFor('the server', () => existsSync(join(box.home, '.codex/app-server-control/app-server-control.sock')));
    const thread = await start('protocol');
    const starts = countStarts(box, 'codex');
    model.scriptSmall(briefing());
    await thread.say('Shorten the notes in notes.txt');
    assert.deepEqual(
      [(await read()).decision.spec.memory_record, starts(), turns().length],
      ['Shorten the notes', [], 1],
    );
  });
});
