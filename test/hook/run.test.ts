import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MAX_OUTPUT_BYTES } from '../../src/compress/compress';
import { savedOutputPaths } from '../../src/telemetry/log/saved-output';
import { times, word } from '../compress/samples';
import { createSandbox } from '../support/sandbox';
import {
  ASSERTION,
  claudePayload,
  codexPayload,
  commandOf,
  eventsOf,
  faultsOf,
  install,
  originalOf,
  pytestRun,
  runCommand,
  SILENCE,
  stateOf,
} from './support';

const RUN = pytestRun(270, { failing: true });
const ONE_COMMAND = 'text(await tools.exec_command({cmd: "pytest -v"}))';

describe('the installed hook', () => {
  let box;
  const run = (agent, payload, options = {}) => runCommand(box, commandOf(box, agent), payload, options);
  const replyOf = async (agent, payload, options = {}) => JSON.parse((await run(agent, payload, options)).stdout);
  const claudeText = async (payload, options = {}) =>
    (await replyOf('claude', payload, options)).hookSpecificOutput.updatedToolOutput.stdout;
  const setSettings = (text) => box.write({ '.promptpilot/settings.json': text }, box.home);
  const reasons = () => eventsOf(box).map(({ reason }) => reason);

  beforeEach(async () => {
    box = createSandbox({ files: { 'sub/keep.txt': '' } });
    await install(box);
  });
  afterEach(() => box.remove());

  describe('under Claude Code', () => {
    it('changes only stdout, and saves the original and the sent text for their owner alone', async () => {
      const payload = claudePayload(box, RUN, { stderr: 'Shell cwd was reset', laterField: [1] });
      const reply = await replyOf('claude', payload);
      const { stdout } = reply.hookSpecificOutput.updatedToolOutput;
      assert.deepEqual(reply, {
        hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { ...payload.tool_response, stdout } },
      });
      assert.ok(stdout.includes(ASSERTION));
      const [event] = eventsOf(box);
      const { raw, sent } = savedOutputPaths(stateOf(box), event.id);
      assert.deepEqual([readFileSync(raw, 'utf8'), readFileSync(sent, 'utf8')], [RUN, stdout]);
      assert.deepEqual(
        [raw, sent, dirname(raw)].map((path) => statSync(path).mode & 0o777),
        [0o600, 0o600, 0o700],
      );
      assert.deepEqual([event.baselineBytes, event.sentBytes], [RUN.length, Buffer.byteLength(stdout)]);
    });

    it('shortens the file behind a preview, and counts only the preview as the baseline', async () => {
      const whole = Buffer.concat([Buffer.from(pytestRun(2000)), Buffer.from([0xe9, 0x0a])]);
      const persistedOutputPath = join(box.root, 'persisted.txt');
      writeFileSync(persistedOutputPath, whole);
      const start = whole.toString().slice(0, 30_000);
      const reply = await replyOf('claude', claudePayload(box, start, { persistedOutputPath, persistedOutputSize: 1 }));
      const { stdout, ...rest } = reply.hookSpecificOutput.updatedToolOutput;
      assert.deepEqual(Object.keys(rest), ['stderr', 'interrupted', 'isImage']);
      assert.ok(stdout.includes('2000 passed') && stdout.includes(persistedOutputPath));
      const [event] = eventsOf(box);
      assert.deepEqual(readFileSync(savedOutputPaths(stateOf(box), event.id).raw), whole);
      assert.equal(event.rawBytes, whole.length);
      assert.ok(event.baselineBytes < 2500);
    });

    it('shortens the output of its PowerShell tool', async () => {
      assert.equal(originalOf(box, await claudeText({ ...claudePayload(box, RUN), tool_name: 'PowerShell' })), RUN);
    });

    it('leaves alone what it must, and names the reason', async () => {
      const huge = join(box.root, 'huge.txt');
      writeFileSync(huge, '');
      truncateSync(huge, MAX_OUTPUT_BYTES + 1);
      const saved = savedOutputPaths(stateOf(box), 'mjmzq0a1-abc').raw;
      const cases = [
        ['short', claudePayload(box, 'ok')],
        ['file-read', claudePayload(box, RUN, { command: 'cat run.log' })],
        ['saved-output', claudePayload(box, RUN, { command: `grep PASSED '${saved}'` })],
        ['saved-output', claudePayload(box, RUN, { command: 'python3 show.py *.txt', cwd: dirname(saved) })],
        ['already-shortened', claudePayload(box, `${RUN}[PromptPilot shortened this output. Original: ${saved}]`)],
        ['interrupted', claudePayload(box, RUN, { interrupted: true })],
        ['still-running', claudePayload(box, RUN, { backgroundTaskId: 'b1' })],
        ['switched-off', claudePayload(box, RUN, { command: 'PROMPTPILOT_COMPRESS_DISABLE=1 pytest -v' })],
        ['too-large', claudePayload(box, RUN, { persistedOutputPath: huge })],
      ];
      for (const [, payload] of cases) assert.deepEqual(await run('claude', payload), SILENCE);
      assert.deepEqual(
        reasons(),
        cases.map(([reason]) => reason),
      );
      assert.ok(eventsOf(box).every((event) => !event.replaced && event.sentBytes === event.baselineBytes));
      assert.equal(existsSync(dirname(saved)), false);
    });

    it('skips a replacement that the notice would make pointless', async () => {
      const words = (index) => (index * 2654435761).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
      const printed = Array.from(
        { length: 50 },
        (_, index) => `${words(index + 1)} ${words(index + 99)} ${words(index + 999)}`,
      );
      assert.deepEqual(await run('claude', claudePayload(box, `${printed.join('\n')}\n${pytestRun(8)}`)), SILENCE);
      assert.deepEqual(reasons(), ['barely-shrinks']);
    });

    it("uses the project's state folder after the agent has gone into another repository", async () => {
      const elsewhere = join(box.root, 'elsewhere');
      mkdirSync(join(elsewhere, '.git'), { recursive: true });
      const text = await claudeText(claudePayload(box, RUN, { cwd: elsewhere }), { cwd: elsewhere });
      assert.equal(originalOf(box, text), RUN);
    });
  });

  describe('under Codex', () => {
    it('answers a direct call and a failing one-command script, each in its own way', async () => {
      const direct = await replyOf('codex', codexPayload(box, RUN, { exitCode: 2 }));
      assert.deepEqual(direct, { continue: false, reason: direct.reason });
      assert.match(direct.reason, /^The command ran and exited with code 2\./);
      const scripted = await replyOf('codex', codexPayload(box, RUN, { script: ONE_COMMAND }));
      assert.deepEqual(scripted, { decision: 'block', reason: scripted.reason });
      assert.ok(scripted.reason.includes(ASSERTION));
    });

    it('fills the room with a search, notice included', async () => {
      const match = (_, line) => `src/billing/rules/totals.py:${line}:${`total${line} `.repeat(9)}`;
      const output = Array.from({ length: 190 }, match).join('\n');
      const { reason } = await replyOf('codex', codexPayload(box, output, { command: 'grep -rn total src' }));
      assert.ok(Buffer.byteLength(reason) > 9_300 && Buffer.byteLength(reason) <= 9_800);
    });

    it('leaves the output alone when it cannot tell how the command was called, or the text would be cut', async () => {
      const tooLong = RUN + times(400, (index) => `no rule knows the line ${word(index)}`);
      const cases = [
        ['unknown-call', () => ({ ...codexPayload(box, RUN), transcript_path: null })],
        ['unknown-call', () => ({ ...codexPayload(box, RUN), tool_use_id: 'another' })],
        ['script-does-more', () => codexPayload(box, RUN, { script: ONE_COMMAND, command: 'pytest other' })],
        ['script-succeeded', () => codexPayload(box, RUN, { script: ONE_COMMAND, exitCode: 0 })],
        ['still-too-long', () => codexPayload(box, tooLong)],
      ];
      for (const [, payload] of cases) assert.deepEqual(await run('codex', payload()), SILENCE);
      assert.deepEqual(
        reasons(),
        cases.map(([reason]) => reason),
      );
    });

    const cutTo = (kept) =>
      `Warning: truncated output (original token count: 5000)\nTotal output lines: 300\n\n${RUN.slice(0, kept)}…99 tokens truncated…${RUN.slice(-kept)}`;

    it('sends no more than the model asked for', async () => {
      assert.deepEqual(await run('codex', codexPayload(box, cutTo(20), { whole: RUN })), SILENCE);
    });

    it("takes the rollout's copy of a cut output only if it begins and ends as the output does", async () => {
      const response = cutTo(6000);
      for (const whole of [RUN, '', RUN.slice(8192), RUN.slice(0, 8192)]) {
        const { reason } = JSON.parse((await run('codex', codexPayload(box, response, { whole }))).stdout);
        assert.ok(reason.includes(ASSERTION));
        assert.equal(originalOf(box, reason), whole === RUN ? RUN : response);
        assert.equal(reason.includes('That file is incomplete'), whole !== RUN);
      }
    });

    it('handles each output once when both scopes run at the same moment', async () => {
      await install(box, { global: true });
      const commands = [commandOf(box, 'codex'), commandOf(box, 'codex', join(box.home, '.codex/hooks.json'))];
      const payload = codexPayload(box, RUN);
      const replies = await Promise.all(commands.map((command) => runCommand(box, command, payload)));
      assert.equal(replies.filter(({ stdout }) => stdout).length, 1);
      assert.deepEqual(reasons(), ['shortened']);
    });
  });

  describe('switches', () => {
    it('does nothing when compression is off', async () => {
      const payload = claudePayload(box, RUN);
      assert.deepEqual(await run('claude', payload, { env: { PROMPTPILOT_COMPRESS_DISABLE: '1' } }), SILENCE);
      setSettings('\uFEFF{"compression": false}\r\n');
      assert.deepEqual(await run('claude', payload), SILENCE);
      assert.deepEqual(reasons(), []);
    });

    it('redacts the command, and keeps nothing but the original when telemetry is off', async () => {
      const payload = claudePayload(box, RUN, { command: 'pytest -v --token=abc123' });
      setSettings('{"telemetry": false}');
      assert.equal(originalOf(box, await claudeText(payload)), RUN);
      await run('claude', 'not JSON');
      assert.match(
        readdirSync(stateOf(box), { recursive: true })
          .filter((name) => !/^(backups|hook-installed|project\.json)/.test(name))
          .sort()
          .join(' '),
        /^outputs outputs\/\.pruned outputs\/[\w-]+\.copy outputs\/[\w-]+\.txt$/,
      );
      setSettings('{}');
      await run('claude', payload);
      assert.equal(eventsOf(box)[0].command, 'pytest -v --token=[redacted]');
    });
  });

  describe('faults', () => {
    it('stays silent, and logs the cause without the input', async () => {
      const inputs = [
        '',
        '{"secret": hunter2',
        { ...claudePayload(box, RUN), tool_response: RUN },
        claudePayload(box, RUN, { persistedOutputPath: '/no/such/file' }),
        'null',
        { ...claudePayload(box, RUN), tool_name: 'Edit' },
      ];
      for (const input of inputs) assert.deepEqual(await run('claude', input), SILENCE);
      setSettings('{"compression": "no"}');
      assert.deepEqual(await run('claude', claudePayload(box, RUN)), SILENCE);
      const expected = [/not JSON\.$/, /not JSON\.$/, /"tool_response"/, /no\/such\/file/, /settings\.json/];
      assert.equal(faultsOf(box).length, expected.length);
      for (const [index, fault] of faultsOf(box).entries()) assert.match(fault, expected[index]);
    });

    // A file in a folder's place stops root too, which permissions do not.
    it('leaves the output as it was when the original cannot be saved', async () => {
      box.write({ outputs: '' }, stateOf(box));
      assert.deepEqual(await run('claude', claudePayload(box, RUN)), SILENCE);
      assert.equal(faultsOf(box).length, 1);
    });

    it('leaves no partial original when the disk fills up', async () => {
      const result = await runCommand(box, `ulimit -f 8; ${commandOf(box, 'claude')}`, claudePayload(box, RUN));
      assert.deepEqual(result, SILENCE);
      assert.deepEqual(readdirSync(join(stateOf(box), 'outputs')), []);
      assert.deepEqual(reasons(), ['fault']);
      assert.match(faultsOf(box)[0], /EFBIG/);
    });

    it('stays silent when nothing at all can be written', async () => {
      box.lose(join(box.home, '.promptpilot/workspaces'));
      box.write({ '.promptpilot/workspaces': '' }, box.home);
      assert.deepEqual(await run('claude', claudePayload(box, RUN)), SILENCE);
      assert.deepEqual(await run('codex', codexPayload(box, RUN)), SILENCE);
    });
  });

  it('keeps 50 outputs apart when they arrive at once', async () => {
    const outputs = Array.from({ length: 50 }, (_, index) => pytestRun(200 + index));
    const texts = await Promise.all(outputs.map((output) => claudeText(claudePayload(box, output))));
    assert.deepEqual(
      texts.map((text) => originalOf(box, text)),
      outputs,
    );
    assert.equal(new Set(eventsOf(box).map(({ id }) => id)).size, 50);
    assert.deepEqual(faultsOf(box), []);
  });
});
