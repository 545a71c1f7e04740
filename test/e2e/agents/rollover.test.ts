import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { turnsOf } from '../../hook/support';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { waitFor } from '../../support/wait';
import { WAYS } from './by-hand';
import { partFiles, readPart, readParts, scriptTurn, sourceFile } from './long-turn';
import { AGENTS, cleanUp, setUp, spawnSubagent, startSession, timesSent } from './set-up';

const RULE = 'Never touch migrations/';
const TASK = `Check every part in src for duplicated constants. ${RULE}.`;
const PLAN = 'The plan: 1. Read each part in order. 2. List the duplicates at the end.';
const DROPPED = 'PromptPilot dropped this old result';

const call = (name, input) => ({ type: 'tool_use', name, input });
const use = (name, input) => ({ blocks: [call(name, input)] });
const sizeOf = ({ raw }) => Buffer.byteLength(raw);
const blocksIn = ({ body }) => body.messages.flatMap(({ content }) => content);
const shrinks = (requests) => requests.filter((each, at) => at > 0 && sizeOf(each) < sizeOf(requests[at - 1]) * 0.8);

describe('rollover in mid-turn, as the real agents do it', function () {
  this.timeout(240_000);
  afterEach(cleanUp);

  async function project(agent, settings, files = {}) {
    const { box, model } = await setUp(agent, { files: { ...partFiles(60), ...files } });
    box.write({ '.promptpilot/settings.json': JSON.stringify(settings) }, box.home);
    async function turn(prompt, replies, ...flags) {
      scriptTurn(model, agent, replies);
      const result = await prptJson(box, [...ALLOWED[agent], ...OFFLINE, ...flags, prompt]);
      assert.equal(result.status, 'finished', result.stderr);
      return { ...result, requests: model.requests.splice(0) };
    }
    return { box, model, turn };
  }

  for (const agent of AGENTS) {
    it(`leaves ${agent} the task, the plan, the rules and the newest result of 60 steps, at under half the size`, async () => {
      const { turn } = await project(agent, agent === 'claude' ? { rollover: 'auto' } : {});
      const { requests, steps } = await turn(`${TASK}\n\n${PLAN}`, [
        ...readParts(agent, 1, 60),
        { text: 'No duplicates.' },
      ]);
      const last = requests.at(-1);
      for (const part of [TASK, PLAN, RULE]) assert.ok(last.raw.includes(part), part);
      assert.match(last.toolOutputs.at(-1), /part60_0 = 0.*part60_200 /s);
      // The bare agent sends at least its first request and every result.
      assert.ok(sizeOf(last) < (sizeOf(requests[0]) + 60 * sourceFile('part60').length) / 2, `${sizeOf(last)}`);
      assert.equal(steps.filter(({ kind }) => kind === 'command').length, 60);
      assert.equal(steps.filter(({ kind }) => /rollover|compaction/.test(kind)).length, shrinks(requests).length);
    });
  }

  it('keeps what is attached to old results, sends a valid request, and edits and resumes afterwards', async () => {
    const files = {
      'a.txt': sourceFile('a'),
      'b.txt': sourceFile('b'),
      'sub/CLAUDE.md': 'Indent with tabs.',
      'sub/c.txt': sourceFile('c'),
    };
    const { box, model, turn } = await project('claude', { rollover: 'auto' }, files);
    const at = (name) => join(box.project, name);
    const write = (name) => call('Write', { file_path: at(name), content: sourceFile(name[0]) });
    const edit = (name) =>
      use('Edit', { file_path: at(`${name}.txt`), old_string: `${name}_1 =`, new_string: 'edited =' });
    // This model may edit only a file that it has read.
    const flags = ['--tool-arg=--model=claude-sonnet-4-5', '--tool-arg=--allowedTools=Edit,Write'];
    const first = await turn(
      TASK,
      [
        { text: PLAN, shell: 'echo begin' },
        ...['a.txt', 'b.txt', 'sub/c.txt'].map((name) => use('Read', { file_path: at(name) })),
        { blocks: [write('v.txt')] },
        { blocks: [write('w.txt'), write('x.txt')], shell: 'cat src/part60.ts' },
        use('Bash', { command: 'until [ -e go ]; do sleep 0.1; done; touch survived', run_in_background: true }),
        ...readParts('claude', 1, 17),
        edit('a'),
        {
          shell:
            'echo "limit:$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE$CLAUDE_CODE_AUTO_COMPACT_WINDOW:"; touch go; until [ -e survived ]; do sleep 0.1; done',
        },
        { text: 'Checked.' },
      ],
      ...flags,
    );
    const [after, ...others] = shrinks(first.requests);
    assert.deepEqual([others.length, model.smallRequests.length], [0, 0]);
    for (const part of [TASK, PLAN, 'Indent with tabs.', 'cat src/part1.ts']) assert.ok(after.raw.includes(part), part);
    assert.doesNotMatch(after.raw, /part1_0|a_100|v_100|"thinking","thinking"/);
    const ids = (type, key) => blocksIn(after).flatMap((block) => (block.type === type ? block[key] : []));
    assert.deepEqual(ids('tool_result', 'tool_use_id').sort(), ids('tool_use', 'id').sort());
    assert.ok(blocksIn(after).every((block) => !block.is_error));
    const step = first.steps.find(({ kind }) => kind === 'rollover');
    const [{ tokensBefore, tokensAfter }, ...more] = first.receipt.rolloversInPlace;
    assert.deepEqual([tokensBefore, tokensAfter, more], [step.tokensBefore, after.usage.input, []]);
    assert.equal(step.dropped, after.raw.split(DROPPED).length - 1);
    assert.equal(first.steps.filter(({ text }) => text === PLAN).length, 1);
    assert.ok(first.requests.some(({ toolOutputs }) => toolOutputs.at(-1)?.startsWith('limit::')));
    assert.match(readFileSync(at('a.txt'), 'utf8'), /edited =/);

    // From here the conversation only grows at its end, so it can be cached.
    const next = first.requests[first.requests.indexOf(after) + 1];
    const uncached = ({ body }) =>
      JSON.stringify(body.messages.slice(0, after.body.messages.length - 1), (key, value) =>
        key === 'cache_control' ? undefined : value,
      );
    assert.equal(uncached(next), uncached(after));

    const second = await turn('Edit b.txt too', [edit('b'), { text: 'Edited.' }], ...flags);
    assert.ok(second.requests[0].raw.includes(DROPPED) && second.requests[0].raw.includes('Checked.'));
    assert.doesNotMatch(second.requests[0].raw, /part1_0/);
    assert.match(readFileSync(at('b.txt'), 'utf8'), /edited =/);
  });

  for (const [why, settings, claudeSettings] of [
    ['until the user agrees', {}, {}],
    ['if its compaction is switched off', { rollover: 'auto' }, { autoCompactEnabled: false }],
  ]) {
    it(`leaves Claude Code's thread as it is ${why}`, async () => {
      const { box, turn } = await project('claude', settings);
      box.write({ '.claude/settings.json': JSON.stringify(claudeSettings) }, box.home);
      const shell = 'echo "limit:$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE:"';
      const { requests } = await turn(TASK, [...readParts('claude', 1, 20), { shell }, { text: 'Checked.' }]);
      assert.deepEqual(shrinks(requests), []);
      assert.match(requests.at(-1).toolOutputs.at(-1), /^limit::/);
    });
  }

  it('defers rare tools, which the model can still load', async () => {
    const { turn } = await project('claude', { rollover: 'auto' });
    const load = use('ToolSearch', { query: 'select:ScheduleWakeup', max_results: 1 });
    const { requests } = await turn(TASK, [{ shell: 'true' }, load, { text: 'Loaded.' }]);
    const offers = ({ body }) => body.tools.some(({ name }) => name === 'ScheduleWakeup');
    assert.deepEqual(requests.map(offers), [false, false, true]);
  });

  it("is one turn in Claude Code's terminal, and keeps the steering", async () => {
    const options = { files: partFiles(24), firstRequest: { rollsOver: true } };
    const { model, slot, send } = await startSession('claude', options);
    let steering;
    const steer = async () => {
      await waitFor('the turn to take steering', () => slot.canSteer());
      steering = slot.steer('Skip the tests', []);
      return { shell: 'sleep 2; cat src/part24.ts' };
    };
    scriptTurn(model, 'claude', [readPart('claude', 1), steer, ...readParts('claude', 2, 22), { text: 'Checked.' }]);
    const turn = send(TASK, { rollsOver: true });
    const outcome = await turn.outcome;
    assert.deepEqual([outcome.status, outcome.lastMessage, outcome.compactions], ['finished', 'Checked.', 0]);
    assert.deepEqual([await steering, turn.steering, slot.typed], [true, ['Skip the tests'], []]);
    assert.ok(turn.steps.some(({ kind }) => kind === 'rollover'));
    assert.deepEqual([timesSent(model, 'Skip the tests'), timesSent(model, 'part2_0')], [1, 0]);
    const sent = model.requests.slice(1).reduce((sum, { usage }) => sum + usage.input, 0);
    assert.equal(
      outcome.usage.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
      sent,
    );
    assert.equal((await send('Thanks', { rollsOver: true }).outcome).lastMessage, 'Done.');
  });

  it('rolls a Claude Code that was started by hand over, while the setting says so, and leaves nothing behind', async () => {
    const { box, model, turn } = await project('claude', { rollover: 'auto' });
    await prpt(box, ['install-hook', '--global']);
    const replies = [...readParts('claude', 1, 22), { text: 'Checked.' }];
    async function byHand() {
      scriptTurn(model, 'claude', replies);
      await (await WAYS.headless(box, 'claude')).say(TASK);
      return model.requests.splice(0);
    }
    assert.equal(shrinks(await byHand()).length, 1);
    const { status, steps } = JSON.parse((await prpt(box, ['show', '--json'])).stdout);
    const counted = (wanted) => steps.filter(({ kind }) => kind === wanted).length;
    assert.deepEqual([turnsOf(box).length, status, counted('command'), counted('rollover')], [1, 'finished', 22, 1]);

    assert.deepEqual(shrinks((await turn(TASK, replies, '--memory', 'native')).requests), []);
    box.write({ '.promptpilot/settings.json': '{"rollover": "off"}' }, box.home);
    assert.deepEqual(shrinks(await byHand()), []);
    await prpt(box, ['uninstall-hook', '--global']);
    assert.ok(!existsSync(join(box.home, '.claude/skills')));
  });

  it('waits while a subagent runs', async () => {
    const { box, model } = await project('claude', { rollover: 'auto' });
    const main = [
      { blocks: [spawnSubagent.claude] },
      ...readParts('claude', 1, 22),
      { shell: 'touch go' },
      { text: 'Waiting.' },
    ];
    const side = [{ shell: 'until [ -e go ]; do sleep 0.1; done' }, { text: 'The side report.' }];
    const isSide = ({ raw }) => !raw.includes(TASK);
    const answer = (request) => ({
      ...((isSide(request) ? side : main).shift() ?? { text: 'Done.' }),
      usage: { input: Math.round(sizeOf(request) / 3), cached: 0, written: 0, output: 5 },
    });
    model.script(...Array(40).fill(answer));
    assert.equal((await prptJson(box, [...ALLOWED.claude, ...OFFLINE, TASK])).status, 'finished');
    const own = model.requests.filter((request) => !isSide(request));
    assert.ok(existsSync(join(box.project, 'go')) && own[23].usage.input > 70_000);
    assert.deepEqual(shrinks(own.slice(0, 24)), []);
    assert.match(own.at(-1).raw, /The side report\./);
  });

  it('has Codex compact in its terminal too, as one turn', async () => {
    const { model, slot, send } = await startSession('codex', { firstRequest: { rollsOver: true } });
    const large = { shell: 'true', usage: { input: 101_000, cached: 0, written: 0, output: 5 } };
    model.script(large, { text: 'A summary.' }, { text: 'Checked.' });
    const turn = send(TASK, { rollsOver: true });
    const { lastMessage, compactions } = await turn.outcome;
    assert.deepEqual([lastMessage, compactions, turn.routes[0].how, slot.typed], ['Checked.', 1, 'channel', []]);
  });

  for (const [why, settings, config, flags] of [
    ['a limit in its configuration', {}, 'model_auto_compact_token_limit = 200000\n', []],
    ['a limit among its arguments', {}, '', ['--tool-arg=-cmodel_auto_compact_token_limit=200000']],
    ['rollover: off', { rollover: 'off' }, '', []],
    ['memory: native', {}, '', ['--memory', 'native']],
  ]) {
    it(`leaves Codex alone with ${why}`, async () => {
      const { box, model } = await project('codex', settings);
      box.write(
        { '.codex/config.toml': config + readFileSync(join(box.home, '.codex/config.toml'), 'utf8') },
        box.home,
      );
      model.script(
        { shell: 'true', usage: { input: 150_000, cached: 0, written: 0, output: 5 } },
        { text: 'Checked.' },
      );
      const { status } = await prptJson(box, [...ALLOWED.codex, ...OFFLINE, ...flags, TASK]);
      assert.deepEqual([status, model.requests.length], ['finished', 2]);
    });
  }
});
