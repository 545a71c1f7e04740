import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allowOnce } from '../../src/session/constraints/passes';
import { prpt } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { CONFIG_FILES, entryOf, eventOf, install, runCommand, storeOf, turnsOf } from './support';

describe('the hook before a tool call', () => {
  let box;
  let ids = 0;
  const env = { CLAUDE_CODE_SESSION_ID: 'thread-1' };
  const type = (prompt, prefix = '') =>
    runCommand(
      box,
      prefix + entryOf(box, 'claude', 'UserPromptSubmit'),
      eventOf(box, 'UserPromptSubmit', { prompt, prompt_id: `p${++ids}` }),
    );
  async function decision(tool_name, tool_input, { prefix = '' } = {}) {
    const groups = JSON.parse(readFileSync(join(box.project, CONFIG_FILES.claude), 'utf8')).hooks.PreToolUse;
    const [{ command }] = groups.find(({ matcher }) => matcher.split('|').includes(tool_name)).hooks;
    const event = eventOf(box, 'PreToolUse', { tool_name, tool_input, tool_use_id: `t${++ids}` });
    const { stdout } = await runCommand(box, prefix + command, event, { env });
    return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision;
  }
  const shell = (command, options) => decision('Bash', { command }, options);

  beforeEach(async () => {
    box = createSandbox({ files: { '.env': 'A=1\n', 'package.json': '{}', 'yarn.lock': '' } });
    await install(box, { agents: ['claude'] });
  });
  afterEach(() => box.remove());

  it('refuses a read as soon as it is banned', async () => {
    const read = () => decision('Read', { file_path: '.env' });
    await type('Never edit package.json.');
    assert.equal(await read(), undefined);
    await prpt(box, ['constraints', '--add', 'Never read .env']);
    assert.equal(await read(), 'deny');
  });

  it('refuses when no file can be written, also in a thread that could not be stored', async () => {
    const prefix = 'ulimit -f 0; ';
    box.write({ '.promptpilot/constraints.md': '- Never edit yarn.lock\n' });
    await prpt(box, ['constraints', '--add', 'Never edit package.json']);
    const decisions = async () => [
      await shell('rm package.json', { prefix }),
      await shell('rm yarn.lock', { prefix }),
      await shell('rm other', { prefix }),
    ];
    await type('Tidy up', prefix);
    assert.deepEqual(await decisions(), ['deny', 'deny', undefined]);
    await type('Tidy up');
    assert.deepEqual(await decisions(), ['deny', 'deny', undefined]);
  });

  it('needs a pass for each forbidden file of a call, and uses none up on a call that it refuses', async () => {
    await type('Never edit package.json or yarn.lock.');
    const [{ sessionId, id }] = turnsOf(box);
    const removeBoth = () => shell('rm package.json yarn.lock');
    assert.equal(await removeBoth(), 'deny');
    await allowOnce(storeOf(box), sessionId, id, 'package.json');
    assert.equal(await removeBoth(), 'deny');
    await allowOnce(storeOf(box), sessionId, id, 'yarn.lock');
    assert.deepEqual([await removeBoth(), await removeBoth()], [undefined, 'deny']);
  });

  it('asks about a rule that the prompt mentions, unless the call breaks another too', async () => {
    await type('Never edit package.json. Never edit yarn.lock.');
    await type('The version in package.json looks wrong');
    assert.deepEqual([await shell('rm package.json'), await shell('rm package.json yarn.lock')], ['ask', 'deny']);
  });
});
