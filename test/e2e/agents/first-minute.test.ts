import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { hookState } from '../../../src/setup/hooks/state';
import { writePrptStarter } from '../../../src/setup/prpt-starter';
import { ALLOWED, OFFLINE, PRPT, prpt } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { startTerminal } from '../../support/terminal';

describe('the first minute', () => {
  let box;
  let model;
  beforeEach(async () => {
    box = createSandbox({ agents: ['claude', 'codex'] });
    model = await startModel();
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  const states = () =>
    Promise.all(['claude', 'codex'].map(async (id) => (await hookState(id, box.project, box.env)).state));

  async function setUp(answer: string, ...args: string[]) {
    const shellArgs = [PRPT, 'setup', ...OFFLINE, ...args];
    const terminal = startTerminal({ shellPath: process.execPath, shellArgs, cwd: box.project }, box.env);
    await terminal.sees(/\[y\/N\]/);
    terminal.press(`${answer}\r`);
    await terminal.closed;
    await terminal.sees(/No check failed/);
    return terminal.screen();
  }

  it('sets both agents up after one question, which says in one line what is recorded', async () => {
    const screen = await setUp('y');
    assert.match(screen, /^PromptPilot records prompts, .*copies of your files, on this machine only\.\n/);
    assert.match(screen, /approves them, and no others, in Codex/);
    assert.equal(screen.match(/\[y\/N\]/g).length, 1);
    assert.deepEqual(await states(), ['active', 'active']);
    assert.match(screen, /Restart an agent that is open/);
    assert.doesNotMatch(screen, /^warning/m);
  });

  it('changes nothing after a no, and with --yes approves nothing', async () => {
    await setUp('n');
    assert.deepEqual(await states(), ['missing', 'missing']);
    const { stdout } = await prpt(box, ['setup', '--yes', '--global', ...OFFLINE]);
    assert.match(stdout, /^PromptPilot records /);
    assert.deepEqual(await states(), ['active', 'unapproved']);
    assert.equal(existsSync(join(box.project, '.codex')), false);
  });

  it('does not say that a login works, which it has not tried', async () => {
    const { stdout } = await prpt(box, ['doctor', ...OFFLINE]);
    assert.match(stdout, /Claude Code says that it is logged in.* not tried on a model/);
    assert.doesNotMatch(stdout, /\bworks\b/);
    assert.deepEqual(model.requests, []);
  });

  it("runs a turn from the editor's prpt, and keeps Electron's switch from the agent", async () => {
    const folder = join(box.root, 'editor bin');
    await writePrptStarter(folder, { nodePath: process.execPath, script: PRPT });
    model.script({ shell: 'echo "[$ELECTRON_RUN_AS_NODE]"' }, { text: 'Printed.' });
    const env = { ...box.env, PATH: box.env.PATH + delimiter + folder };
    const options = { cwd: box.project, env, extendEnv: false, input: '' };
    const { stdout } = await execa('prpt', [...OFFLINE, ...ALLOWED.claude, '--auto', 'Print the switch'], options);
    assert.deepEqual([stdout, model.requests.at(-1).toolOutputs.at(-1).trim()], ['Printed.', '[]']);
  });
});
