import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createConversation } from '../../../src/agents/codex/transcript/conversation';
import { toolUsesIn } from '../../../src/agents/codex/transcript/script';
import { latestOf } from '../../../src/agents/steps';

describe("the calls in a script of Codex's code mode", () => {
  const inputsOf = (script) => toolUsesIn(script).map(({ input }) => input);

  it('are read as the model writes them', () => {
    const script = String.raw`// @exec: {"yield_time_ms": 1000}
      const folder = 'sub'; /* it's tools.no() */
      const results = await Promise.all([
        tools.exec_command({ cmd: 'grep "tools.x(" \'a b\'\n', workdir: folder, tty: true, }),
        tools.exec_command({ "cmd": ${'`echo \\u00e9`'} }),
      ]);`;
    assert.deepEqual(inputsOf(script), [
      { cmd: `grep "tools.x(" 'a b'\n`, workdir: 'sub', tty: true },
      { cmd: 'echo é' },
    ]);
  });

  it('give nothing for what the script computes', () => {
    for (const computed of ['"rm " + name', `\`rm $\{name}\``, 'name', '["a"].join(" ")', '"a".repeat(2)']) {
      assert.deepEqual(inputsOf(`await tools.exec_command({cmd: ${computed}})`), [{ cmd: null }], computed);
    }
  });

  it('give any text back exactly, and fail on no script', () => {
    const text = fc.string({ unit: 'grapheme' });
    const pieces = fc.array(fc.constantFrom(...'{}[](),:;"\'`\\/*\n= ', 'tools.x', 'const', 'a'), { maxLength: 60 });
    const property = fc.property(text, pieces, (cmd, junk) => {
      assert.deepEqual(inputsOf(`tools.x(${JSON.stringify({ cmd })});\n${junk.join('')}`)[0], { cmd });
    });
    fc.assert(property, { seed: 24 });
    assert.equal(toolUsesIn('tools.x([{a:'.repeat(20_000)).length, 20_000);
  });

  describe('as steps', () => {
    function stepsOf(...payloads) {
      const { turns, readerFor } = createConversation({ launchedAt: 0 }, () => {});
      const take = readerFor('t');
      for (const [time, payload] of [{ type: 'task_started' }, ...payloads].entries()) {
        take({ timestamp: new Date(time).toISOString(), type: 'event_msg', payload });
      }
      return latestOf(turns[0].steps).map((step) => [step.command ?? step.name, step.exitCode, step.endedAt !== null]);
    }
    const call = (id, input) => ({ type: 'custom_tool_call', name: 'exec', call_id: id, input });
    const output = (id, text) => ({ type: 'custom_tool_call_output', call_id: id, output: text });
    function exited(line, code, session = '1') {
      const item = { type: 'CommandExecution', id: line, command: ['bash', '-lc', line], exit_code: code };
      return { type: 'item_completed', item: { ...item, process_id: session } };
    }

    it('wait for a command that outlives a script of several', () => {
      const rows = [
        call('a', 'text(await Promise.all([tools.exec_command({cmd: "slow"}), tools.exec_command({cmd: "quick"})]))'),
        exited('quick', 0),
        output('a', 'Script completed\n[{"wall_time_seconds":10.1,"session_id":7},{"exit_code":0}]'),
      ];
      assert.deepEqual(stepsOf(...rows).slice(1), [
        ['quick', 0, true],
        ['slow', null, false],
      ]);
      assert.deepEqual(stepsOf(...rows, exited('slow', 1, '7')).slice(1), [
        ['quick', 0, true],
        ['slow', 1, true],
      ]);
    });

    it('follow a script that outlives its wait', () => {
      const rows = [
        call('a', 'text(await tools.exec_command({cmd: "slow"}))'),
        output('a', 'Script running with cell ID 4\nWall time 10.0 seconds'),
        { type: 'function_call', name: 'wait', call_id: 'b', arguments: '{"cell_id":"4"}' },
      ];
      assert.deepEqual(stepsOf(...rows), [['slow', null, false]]);
      assert.deepEqual(stepsOf(...rows, exited('slow', 2), output('b', 'Script completed\n')), [['slow', 2, true]]);
    });

    it('do not take what a command prints for a refusal', () => {
      const script = call('a', 'text((await tools.exec_command({cmd: "cat log"})).output)');
      const printed = output(
        'a',
        'Script completed\npatch rejected\nScript error:\nCommand blocked by PreToolUse hook: x',
      );
      assert.deepEqual(stepsOf(script, exited('cat log', 0), printed), [['cat log', 0, true]]);
    });
  });
});
