// What the real agents cannot be made to write: torn, repeated, unknown and changed rows.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createConversation as claudeConversation } from '../../src/agents/claude/transcript/conversation';
import { keepOwnRows } from '../../src/agents/claude/transcript/own-rows';
import { parseRow } from '../../src/agents/claude/transcript/rows';
import { createConversation as codexConversation } from '../../src/agents/codex/transcript/conversation';
import { DRIVERS } from '../../src/agents/drivers';
import { followJsonLines } from '../../src/agents/files';
import { outcomeOf, UNPROMPTED } from '../../src/agents/observed-turn';
import { noticeFor } from '../../src/compress/notice';
import { createSandbox } from '../support/sandbox';

const timestamp = '2026-01-02T00:00:00.000Z';
const start = { id: 't', cwd: '/', launchedAt: Date.parse(timestamp), thread: null, slashCommand: false };
const notice = (id) => noticeFor(`/state/outputs/${id}.txt`);
const line = (type, payload) => ({ timestamp, type, payload });

const FORMATS = {
  claude: {
    opening: [{ type: 'user', timestamp, turnOrigin: 'human', message: { content: 'go' } }],
    reply: (id, usage) => ({ type: 'assistant', timestamp, message: { id, model: 'm', content: [], usage } }),
    output: (content) => ({ type: 'user', timestamp, message: { content: [{ type: 'tool_result', content }] } }),
    unseenOutput: (stdout) => ({ type: 'user', timestamp, message: { content: [] }, toolUseResult: { stdout } }),
    subscription: { type: 'api-request-route', credential: 'login' },
    open() {
      const { turns, threadReader } = claudeConversation(start);
      const take = threadReader('t', false);
      return [turns, (line) => parseRow(line) && take(parseRow(line))];
    },
  },
  codex: {
    opening: [line('event_msg', { type: 'task_started' })],
    reply: (id, usage) => line('token_usage_record', { response_id: id, model: 'm', usage }),
    output: (output) => line('response_item', { type: 'function_call_output', call_id: 'c', output }),
    unseenOutput: (text) => line('event_msg', { type: 'item_completed', item: { aggregated_output: text } }),
    subscription: line('event_msg', { type: 'token_count', rate_limits: { plan_type: 'plus' } }),
    open() {
      const { turns, readerFor } = codexConversation(start, () => {});
      return [turns, readerFor('t')];
    },
  },
};

for (const [id, format] of Object.entries(FORMATS)) {
  describe(`reading ${id}'s transcript`, () => {
    const reply = (name, input = 100) => format.reply(name, { input_tokens: input, output_tokens: 5 });
    function read(...rows) {
      const [turns, take] = format.open();
      for (const row of [...format.opening, ...rows]) take(row);
      return outcomeOf(turns, 'finished');
    }

    it('counts a repeated reply once, and none from before the launch', () => {
      const earlier = { ...reply('old'), timestamp: '2026-01-01T00:00:00.000Z' };
      const { usage, contextTokens } = read(earlier, reply('a'), reply('a'), reply('b', 150));
      assert.deepEqual([usage[0].inputTokens, usage[0].outputTokens, contextTokens], [250, 10, 150]);
    });

    it('keeps the usage that it can read, and says that some is missing', () => {
      assert.equal(read().usage, null);
      const { usage, isUsagePartial } = read(reply('a'), format.reply('b', { tokensIn: 7 }));
      assert.deepEqual([usage, isUsagePartial], [read(reply('a')).usage, true]);
    });

    it('counts a shortened output only once the model has received it', () => {
      const rows = [format.output(notice('a-1')), format.unseenOutput(notice('b-2')), reply('a')];
      assert.deepEqual(read(...rows, format.output(notice('c-3')), reply('a')).replacedOutputs, ['a-1']);
    });

    it('recognises a subscription', () => {
      assert.equal(read(format.subscription, reply('a')).billing, 'subscription');
    });

    it('skips whatever else a row or an event holds', () => {
      const type = fc.constantFrom('user', 'system', 'result', 'event_msg', 'session_meta', 'item.started', 'new-kind');
      const value = fc.jsonValue({ maxDepth: 2 });
      const shaped = fc.record({
        type,
        timestamp: fc.constant(timestamp),
        message: value,
        payload: value,
        item: value,
      });
      const skipsThem = fc.property(fc.array(fc.oneof(value, shaped)), (rows) => {
        assert.deepEqual(read(reply('a'), ...rows, reply('b')), read(reply('a'), reply('b')));
        for (const row of rows) assert.deepEqual(DRIVERS[id].readEvent(row), {});
      });
      fc.assert(skipsThem, { seed: 1 });
    });
  });
}

describe("an older Claude Code's transcript", () => {
  it('gives a prompt the reply that was written ahead of it', () => {
    const [turns, take] = FORMATS.claude.open();
    const reply = FORMATS.claude.reply('a', { input_tokens: 100, output_tokens: 5 });
    take({ ...reply, timestamp: '2026-01-02T00:00:03.000Z' });
    take(FORMATS.claude.opening[0]);
    assert.deepEqual(
      turns.map(({ prompt, end, replies }) => [prompt, end, replies.size]),
      [['go', null, 1]],
    );
  });

  it('gives a prompt the whole turn that was written ahead of it, and a later prompt its own', () => {
    const [turns, take] = FORMATS.claude.open();
    const at = (second, row) => take({ ...row, timestamp: `2026-01-02T00:00:0${second}.000Z` });
    const prompt = (content) => ({ ...FORMATS.claude.opening[0], message: { content } });
    function turnAt(second, id) {
      at(second, FORMATS.claude.reply(id, { input_tokens: 100, output_tokens: 5 }));
      at(second, { type: 'system', subtype: 'turn_duration' });
    }
    turnAt(2, 'a');
    at(1, prompt('launched'));
    turnAt(4, 'b');
    at(3, prompt('typed'));
    turnAt(5, 'c');
    at(6, prompt('after a wake-up'));
    assert.deepEqual(
      turns.map(({ prompt, end, replies }) => [prompt, end, replies.size]),
      [
        ['launched', 'finished', 1],
        ['typed', 'finished', 1],
        [UNPROMPTED, 'finished', 1],
        ['after a wake-up', null, 0],
      ],
    );
  });
});

describe("an older Codex's rollout", () => {
  it('takes the model from the turn, since a usage row names none', () => {
    const [turns, take] = FORMATS.codex.open();
    take(FORMATS.codex.opening[0]);
    take(line('turn_context', { model: 'gpt-5.5', sandbox_policy: { type: 'read-only' } }));
    take(line('token_usage_record', { response_id: 'a', usage: { input_tokens: 100, output_tokens: 5 } }));
    assert.equal(outcomeOf(turns, 'finished').usage[0].model, 'gpt-5.5');
  });
});

describe('following a file of JSON lines', () => {
  it('gives each line once and whole, wherever the writes were cut', async () => {
    const box = createSandbox({ git: false });
    const path = join(box.project, 'lines.jsonl');
    const rows = ['漢字🙂', { long: 'é'.repeat(100_000) }, 3];
    const bytes = Buffer.from(`${rows.map((row) => JSON.stringify(row)).join('\n')}\n{"torn\n`);
    const cut = fc.oneof(fc.nat(20), fc.nat(bytes.length));
    const readsAll = fc.asyncProperty(fc.array(cut, { maxLength: 5 }), async (cuts) => {
      const seen = [];
      const read = followJsonLines(path, 2, (row) => seen.push(row));
      writeFileSync(path, '0\n');
      const ends = [...cuts.sort((a, b) => a - b), bytes.length];
      for (const [index, end] of ends.entries()) {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
        await read();
      }
      assert.deepEqual(seen, [...rows, null]);
    });
    await fc.assert(readsAll, { seed: 1, numRuns: 25 }).finally(box.remove);
  });
});

describe('a transcript that two Claude Code processes share', () => {
  const at = start.launchedAt;
  const rows = [...FORMATS.claude.opening, FORMATS.claude.reply('a', null)].map(parseRow);
  const resting = { status: 'idle', statusUpdatedAt: at - 5000, promptedAt: at - 6000 };
  function kept(before, after) {
    const seen = [];
    const filter = keepOwnRows((row) => seen.push(row));
    filter.update({ ...resting, ...before }, true);
    rows.forEach(filter.take);
    filter.update({ ...resting, ...after }, true);
    return seen;
  }

  it('keeps our turn, also when the status trails it or never leaves idle', () => {
    const busy = { status: 'busy', statusUpdatedAt: at + 20, promptedAt: at - 10 };
    assert.deepEqual(kept(busy, busy), rows);
    assert.deepEqual(kept({}, busy), rows);
    assert.deepEqual(kept({}, { promptedAt: at - 10 }), rows);
  });

  it("drops the other's turn, also when ours follows at once", () => {
    assert.deepEqual(kept({}, {}), []);
    assert.deepEqual(kept({}, { status: 'busy', statusUpdatedAt: at + 320, promptedAt: at + 300 }), []);
  });

  describe('while ours is busy, and no other process was seen', () => {
    const from = (entrypoint, time = timestamp) =>
      [FORMATS.claude.opening[0], FORMATS.claude.reply('a', null)].map((row) =>
        parseRow({ ...row, entrypoint, timestamp: time }),
      );
    const cost = parseRow({ type: 'cost-state', totalCostUSD: 1 });
    function keptOf(written) {
      const seen = [];
      const filter = keepOwnRows((row) => seen.push(row));
      filter.update({ ...resting, status: 'busy', entrypoint: 'cli', startedAt: at - 8000 }, false);
      written.forEach(filter.take);
      return seen;
    }

    it("drops a script's rows by their entrypoint, and keeps those from before our start", () => {
      const history = from('sdk-cli', new Date(at - 9000).toISOString());
      const [prompt, reply] = from('cli');
      assert.deepEqual(keptOf([...history, prompt, ...from('sdk-cli'), cost, reply, cost]), [
        ...history,
        prompt,
        reply,
        cost,
      ]);
    });

    it('drops nothing if no row has the entrypoint that our status names', () => {
      assert.deepEqual(keptOf(from('renamed')), from('renamed'));
    });
  });
});

describe('a turn so quick that the status of Claude Code never shows it', () => {
  const at = start.launchedAt;
  let box;
  afterEach(() => box.remove());

  /** `others` are the ids of further processes whose status names the thread. */
  async function promptsSeen(others, own = process.pid) {
    box = createSandbox();
    const transcript = join(box.home, '.claude/projects/p/t.jsonl');
    for (const pid of [own, ...others]) {
      const status = { pid, sessionId: 't', startedAt: at, status: 'idle', statusUpdatedAt: at + 1 };
      box.write({ [`.claude/sessions/${pid}.json`]: JSON.stringify(status) }, box.home);
    }
    box.write({ '.claude/projects/p/t.jsonl': '' }, box.home);
    const watcher = DRIVERS.claude.watch(start, box.env);
    await watcher.poll(own);
    for (const [index, content] of ['launched', 'later'].entries()) {
      const timestamp = new Date(at + 1000 * (index + 1)).toISOString();
      const rows = [
        { type: 'user', timestamp, turnOrigin: 'human', message: { content } },
        { type: 'system', timestamp, subtype: 'turn_duration' },
      ];
      appendFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      await watcher.poll(own);
    }
    return watcher.turns.map(({ prompt, end }) => `${prompt} ${end}`);
  }

  it('is ours when no other process has the thread', async () => {
    assert.deepEqual(await promptsSeen([]), ['launched finished', 'later finished']);
  });

  it('is ours when the other process has ended', async () => {
    const { pid } = spawnSync(process.execPath, ['-e', '0']);
    assert.deepEqual(await promptsSeen([pid]), ['launched finished', 'later finished']);
  });

  it("is ours beside a rival only if it is the launch's own", async () => {
    assert.deepEqual(await promptsSeen([process.ppid]), ['launched finished']);
  });

  it('is judged by the status of the launched process, whichever file is listed first', async () => {
    const { pid } = spawnSync(process.execPath, ['-e', '0']);
    assert.deepEqual(await promptsSeen([process.pid], pid), ['launched finished']);
    box.remove();
    assert.deepEqual(await promptsSeen([pid]), ['launched finished', 'later finished']);
  });
});
