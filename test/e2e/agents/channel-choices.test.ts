import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runHeadless } from '../../../src/agents/headless';
import { runtimePaths } from '../../../src/agents/hooks/runtime';
import { readTurns } from '../../../src/agents/read-turns';
import { prepareLaunch } from '../../../src/agents/terminal/prepare';
import { installHooks } from '../../../src/setup/hooks/install';
import { hooksForLaunch } from '../../../src/setup/hooks/launcher';
import { noisyPng } from '../../support/png';
import { repositoryRoot } from '../../support/sandbox';
import { waitFor } from '../../support/wait';
import { AGENTS, assertUsage, BOTH_WAYS, cleanUp, ESC, lastUserText, setUp, startSession, timesSent } from './set-up';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const SKILL = '---\nname: greet\ndescription: Greets\n---\nTHE SKILL BODY';
/** Notes each prompt, and ends half a second after a file `go` is there. */
const HELD_HOOK = `const fs = require('node:fs');
const { prompt } = JSON.parse(fs.readFileSync(0, 'utf8'));
const note = (word) => fs.appendFileSync('order', word + ' ' + prompt + '\\n');
const wait = () => (fs.existsSync('go') ? setTimeout(note, 500, 'ended') : setTimeout(wait, 20));
if (prompt) note('began'), wait();`;
const BY_CHANNEL = [{ how: 'channel', reason: null }];
const imagesSent = (model) => timesSent(model, '"type":"(input_)?image"');

function imageIn(box, name) {
  box.write({ [name]: PNG }, box.home);
  return join(box.home, name);
}

describe('an image', () => {
  afterEach(cleanUp);

  for (const { id, channel, title, setUp } of BOTH_WAYS) {
    it(`reaches the model of ${title}, at launch and in a follow-up`, async () => {
      const { box, model, terminals, request, newSlot } = await setUp(id);
      const slot = newSlot();
      const { threadId } = await slot.run(request('what is this', { images: [imageIn(box, 'my shot é.png')] }));
      assert.equal(imagesSent(model), 1);
      const images = [imageIn(box, 'b.png'), imageIn(box, 'c.png')];
      assert.equal((await slot.run(request('and these', { resume: threadId, images }))).status, 'finished');
      assert.deepEqual([imagesSent(model), timesSent(model, 'and these')], [3, 1]);
      assert.deepEqual([terminals.opened.length, slot.typed], [channel ? 1 : 2, []]);
    });
  }

  for (const id of AGENTS) {
    it(`reaches the model of ${id} without a terminal, or is refused by name`, async () => {
      const { box, model, request } = await setUp(id);
      const run = (more) => runHeadless(request('what is this', more), { env: box.env });
      const { threadId } = await run({ images: [imageIn(box, 'my shot é.png')] });
      await run({ resume: threadId, images: [imageIn(box, 'b.png')] });
      assert.equal(imagesSent(model), 2);
      box.write({ 'text.png': 'words' });
      assert.match((await run({ images: [join(box.project, 'text.png')] })).error, /text\.png is not a PNG/);
      assert.match((await run({ images: [join(box.project, 'lost.png')] })).error, /lost\.png is gone/);
      if (id === 'codex') assert.match((await run({ images: [imageIn(box, 'a,b.png')] })).error, /comma in its path/);
      assert.equal(model.requests.length, 2);
    });
  }

  it("is refused by name where Claude Code's terminal would leave it out", async () => {
    const { box, terminals, request, newSlot } = await setUp('claude');
    box.write({ 'photo.png': noisyPng(400, 300) });
    const { error } = await newSlot().run(request('what is this', { images: [join(box.project, 'photo.png')] }));
    assert.match(error, /photo\.png is too large for its terminal/);
    assert.equal(terminals.opened.length, 0);
  });
});

describe("Claude Code's channel", () => {
  afterEach(cleanUp);

  it('offers models, modes and commands, follows the terminal, and restarts only for a change', async () => {
    const { model, terminals, slot, send } = await startSession('claude', {
      files: { '.claude/commands/greet.md': 'Greet!' },
    });
    const offers = await waitFor('the offers', slot.offers);
    assert.deepEqual([offers.model, offers.mode], ['opus', 'ask']);
    assert.deepEqual(
      offers.commands.map(({ name }) => name).filter((name) => /^greet|^compact|promptpilot/.test(name)),
      ['greet', 'compact'],
    );
    terminals.last().press(`${ESC}[Z`);
    await waitFor('the new mode', () => slot.offers().mode === 'accept-edits');
    const same = send('as it is', { model: 'opus', mode: 'accept-edits' });
    await same.outcome;
    assert.deepEqual(same.routes, BY_CHANNEL);

    const other = send('otherwise', { model: 'sonnet', mode: 'plan' });
    await other.outcome;
    assert.match(other.routes[0].reason, /another model only at launch/);
    assert.match(model.requests.at(-1).body.model, /sonnet/);
    assert.match(model.requests.at(-1).raw, /Plan mode is active/);
    await waitFor('the new choices', () => slot.offers()?.model === 'sonnet' && slot.offers().mode === 'plan');
  });

  it('runs commands, waits for an open menu, and starts a fresh thread', async () => {
    const files = { '.claude/commands/greet.md': 'Greet $ARGUMENTS!' };
    const { model, terminals, slot, send, first } = await startSession('claude', { files });
    const command = (task) => send(task, { slashCommand: true, context: 'Not an argument.' }).outcome;
    assertUsage(await command('/greet you'), [model.requests[1]]);
    assert.equal(lastUserText(model.requests[1]), 'Greet you!');
    assert.match((await command('/context')).lastMessage, /Context Usage/);
    assert.match((await command('/nonesuch')).error, /no command \/nonesuch/);
    assert.equal((await command('/status')).status, 'finished');

    const held = send('after the menu');
    await held.shows(({ waiting }) => waiting?.kind === 'dialog');
    assert.equal(model.requests.length, 2);
    terminals.last().press(ESC);
    assert.equal((await held.outcome).status, 'finished');
    assert.equal((await command('/compact')).status, 'finished');

    const fresh = await send('from the start', { resume: null }).outcome;
    assert.notEqual(fresh.threadId, first.threadId);
    assert.doesNotMatch(model.requests.at(-1).userText, /after the menu/);
    assertUsage(fresh, [model.requests.at(-1)]);
    assert.deepEqual([terminals.opened.length, slot.typed], [1, []]);
  });

  it("loads the request's hooks, which see the turn's id", async () => {
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'cat > "seen-$MARK.json"' }] }] };
    const { box, send } = await startSession('claude', { firstRequest: { hooks, env: { MARK: 'x' } } });
    const { promptId } = await send('again', { hooks }).outcome;
    assert.equal(JSON.parse(readFileSync(join(box.project, 'seen-x.json'), 'utf8')).prompt_id, promptId);
  });

  it('asks the model while our hook sees a follow-up, and holds the reply for it', async () => {
    const { box, model, terminals, terminalEnv, request, newSlot, requestsReach } = await setUp('claude');
    terminalEnv.PROMPTPILOT_RESIDENT_DISABLE = '1';
    const runtime = { nodePath: process.execPath, hookScript: join(repositoryRoot, 'dist/hook.cjs') };
    const hooks = await hooksForLaunch('claude', runtime, box.env);
    await installHooks({ folder: box.project, agents: ['claude'], global: false, env: box.env, runtime });
    const own = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo users >> order' }] }] };
    box.write({ '.claude/settings.json': JSON.stringify({ hooks: own }) });
    const slot = newSlot();
    const { threadId } = await slot.run(request('start', { hooks }));
    writeFileSync(runtimePaths(box.env).script, HELD_HOOK);
    const order = () => readFileSync(join(box.project, 'order'), 'utf8').trim().split('\n');
    box.write({ order: '' });

    model.script({ shell: 'echo tool >> order' });
    const turn = slot.run(request('again', { hooks, resume: threadId }));
    await requestsReach(2);
    await waitFor('the hook', () => order().includes('began again'));
    box.write({ go: '' });
    assert.equal((await turn).status, 'finished');
    assert.deepEqual(order(), ['users', 'began again', 'ended again', 'tool']);

    model.script(() => ({ text: `Seen: ${order().includes('ended typed')}` }));
    await terminals.last().submit('typed');
    await terminals.last().sees(/Seen: true/);
  });

  it('ends no turn before a slow start has taken its prompt', async () => {
    const { box, model, request, newSlot } = await setUp('claude');
    const slot = newSlot();
    const turns = [slot.run(request('the first')), slot.run(request('the second'))];
    const folder = join(box.home, '.claude/sessions');
    let status;
    for (; !status; await sleep(2))
      status = existsSync(folder) && readdirSync(folder).find((name) => /^\d+\.json$/.test(name));
    process.kill(Number.parseInt(status, 10), 'SIGSTOP');
    await sleep(2500);
    process.kill(Number.parseInt(status, 10), 'SIGCONT');
    for (const [index, turn] of turns.entries()) assertUsage(await turn, [model.requests[index]]);
    assert.deepEqual([model.requests.map(lastUserText), slot.typed], [['the first', 'the second'], []]);
  });
});

describe("Codex's channel", () => {
  afterEach(cleanUp);

  it('changes the model and the mode in the running process', async () => {
    const { box, model, terminals, slot, send } = await startSession('codex', { firstRequest: { mode: 'plan' } });
    assert.match(model.requests[0].raw, /Plan Mode/);
    await terminals.last().sees(/Plan mode/);
    const offers = await waitFor('the offers', () => slot.offers()?.mode === 'plan' && slot.offers());
    const other = offers.models.find(({ id }) => id !== offers.model).id;

    model.script({ shell: 'touch asked.txt' }, { text: 'No.' }, { shell: 'touch accepted.txt' });
    await send('only ask', { mode: 'ask', model: other }).outcome;
    assert.deepEqual(
      [slot.offers().mode, slot.offers().model, model.requests.at(-1).body.model],
      ['ask', other, other],
    );
    await send('edit', { mode: 'accept-edits' }).outcome;
    assert.deepEqual(
      readdirSync(box.project).filter((name) => name.endsWith('.txt')),
      ['accepted.txt'],
    );
    assert.equal(terminals.opened.length, 1);
  });

  it('runs skills and the commands that it can, and gives no other to the model', async () => {
    const files = { '.agents/skills/greet/SKILL.md': SKILL };
    const firstRequest = { task: '/greet you', slashCommand: true };
    const { model, terminals, slot, send } = await startSession('codex', { files, firstRequest });
    assert.match(model.requests[0].raw, /THE SKILL BODY/);
    const command = (task) => send(task, { slashCommand: true }).outcome;
    assert.match((await command('/status')).error, /only if you type it in its terminal/);
    assert.equal(model.requests.length, 1);
    const compacted = await command('/compact');
    assert.deepEqual([compacted.status, compacted.compactions], ['finished', 1]);
    model.script({ text: 'Looks fine.' });
    const review = await command('/review the parser');
    assert.deepEqual([review.status, review.lastMessage], ['finished', 'Looks fine.']);
    assertUsage(review, [model.requests.at(-1)]);
    assert.deepEqual([terminals.opened.length, slot.typed], [1, []]);
  });

  it('gives no command to the model when it is off', async () => {
    const { model, slot, send } = await startSession('codex', { channel: false });
    assert.match((await send('/status', { slashCommand: true }).outcome).error, /Type it in Codex itself/);
    assert.equal(model.requests.length, 1);
    assert.ok(slot.live());
  });

  it('applies changed permissions to a resumed thread, and stays closed for arguments that it would lose', async () => {
    const { box, model, slot, send } = await startSession('codex');
    const args = ['-s', 'read-only', '-a', 'never'];
    model.script({ shell: 'touch new.txt' });
    const changed = send('with less', { args });
    assert.equal((await changed.outcome).status, 'finished');
    assert.match(changed.routes[0].reason, /arguments/);
    assert.deepEqual([existsSync(join(box.project, 'new.txt')), slot.live().hasChannel], [false, true]);

    await send('with a folder', { args: ['--add-dir', box.bin] }).outcome;
    const next = send('once more', { args: ['--add-dir', box.bin] });
    assert.equal((await next.outcome).status, 'finished');
    assert.match(next.routes[0].reason, /--add-dir/);
  });

  it('falls back when the server does not start', async () => {
    const { box, model, request, newSlot } = await setUp('codex');
    const { agent } = request();
    box.write({ broken: `#!/bin/sh\n[ "$1" = app-server ] && exit 2\nexec '${agent.executable}' "$@"\n` }, box.bin);
    chmodSync(join(box.bin, 'broken'), 0o755);
    const broken = { agent: { ...agent, executable: join(box.bin, 'broken') }, args: ['-s', 'read-only'] };
    const [slot, routes] = [newSlot(), []];
    const { threadId } = await slot.run(request('start', broken));
    await slot.run(request('go on', { ...broken, resume: threadId }), { onDelivery: (route) => routes.push(route) });
    assert.deepEqual(model.requests.map(lastUserText), ['start', 'go on']);
    assert.deepEqual(routes, [{ how: 'restart', reason: 'Codex has no server to take a follow-up.' }]);
  });

  it("keeps its socket from a command in Codex's sandbox", async () => {
    const { box, model, folder, send } = await startSession('codex');
    const [run] = readdirSync(join(folder, 'runs'));
    const socket = JSON.stringify(realpathSync(join(folder, 'runs', run, 'channel/server.sock')));
    box.write({
      'try.cjs': `require('net').connect(${socket}).on('connect', () => process.exit(7)).on('error', () => process.exit(9))`,
    });
    model.script({ shell: 'node try.cjs; echo "ended with $?"' });
    await send('try it').outcome;
    assert.match(model.requests.at(-1).toolOutputs[0], /ended with 9/);
  });

  for (const channel of [true, false]) {
    it(`follows the thread after Esc Esc, when it is ${channel ? 'on' : 'off'}`, async () => {
      const { box, model, terminals, slot, send, first } = await startSession('codex', { channel });
      await send('to be edited').outcome;
      const since = Date.now();
      const terminal = terminals.last();
      await terminal.sees(/to be edited[\s\S]*Worked for/);
      terminal.press(ESC);
      await terminal.sees(/esc again/i);
      terminal.press(ESC);
      await terminal.sees(/to edit|rewind/i);
      await sleep(300);
      terminal.press('\r');
      await terminal.sees(/reverted/);
      await terminal.submit(' anew');
      assertUsage(await (await waitFor('the edited turn', () => slot.typed[0])).outcome, [model.requests[2]]);
      assertUsage(await send('go on').outcome, [model.requests[3]]);
      const part = { agent: 'codex', threadId: first.threadId, offset: 0, since, cwd: box.project };
      assert.deepEqual(
        (await readTurns(part, box.env)).map(({ prompt }) => prompt),
        ['to be edited anew', 'go on'],
      );
    });
  }
});

describe("a state folder in the agent's reach", () => {
  afterEach(cleanUp);

  it('gets no channel', async () => {
    const { box, folder, request } = await setUp('claude');
    const problemIn = async (state, args) =>
      (await prepareLaunch(request('start', { args }), {}, { folder: state, env: box.env })).handle.channel.problem;
    assert.equal(await problemIn(folder, ['--add-dir', box.bin]), undefined);
    for (const [state, args] of [
      [join(box.project, 'state'), []],
      [join(box.env.TMPDIR, 'state'), []],
      [folder, ['--add-dir', '~']],
      [folder, ['--add-dir=..']],
    ]) {
      assert.match(await problemIn(state, args), /where a sandboxed agent may write/);
    }
  });
});

describe('a mention in parentheses', () => {
  afterEach(cleanUp);

  it('attaches its file in Claude Code, if that is in the project', async () => {
    const { box, model, send } = await startSession('claude', { files: { 'docs/p.md': 'THE PLAN ITSELF' } });
    box.write({ 'outside.md': 'NOT THE PROJECT' }, box.root);
    await send('Follow the plan (@docs/p.md), and not (@../outside.md).').outcome;
    assert.deepEqual([timesSent(model, 'THE PLAN ITSELF'), timesSent(model, 'NOT THE PROJECT')], [1, 0]);
  });
});
