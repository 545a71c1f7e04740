import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { AGENT_KEY } from '../../support/sandbox';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';
import { specReply } from './support/replies';

const STORED_KEY = 'sk-ant-made-up-key-from-secret-storage';
const PASS = specReply({ route: 'passthrough' });

async function enterKey(editor, key: string) {
  await editor.page.getByPlaceholder('Provider of the small model').waitFor();
  await editor.pick('Anthropic');
  await editor.page.locator('.quick-input-box input[type=password]').fill(key);
  await editor.page.keyboard.press('Enter');
}

describe('setting up', () => {
  const journey = useJourney({
    files: {
      'check.sh': 'test ! -e broken || { echo "FAIL: broken exists"; exit 1; }\n',
      'edit.sh': 'if [ -e broken ]; then mv broken mended; else touch broken; fi\n',
    },
    agents: ['claude', 'codex'],
    settings: {
      'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash'],
      'promptpilot.verify.enabled': true,
      'promptpilot.verify.command': 'sh check.sh',
    },
  });
  const notice = (name) => journey.chat.frame.getByRole('article', { name });

  function finish(prompt, ...replies) {
    journey.model.scriptSmall(PASS);
    return journey.finish(prompt, ...replies);
  }

  /** Claude Code is then running, and was started without them. */
  async function installHooksAfter(prompt: string, ...replies) {
    await finish(prompt, ...replies);
    await button(notice(/Use PromptPilot inside Claude Code too/), 'Install Hooks').click();
    await notice('Hooks are installed in Claude Code')
      .getByText(/^Codex skips/)
      .waitFor();
  }

  it('gives a stored key to the small model, and never to the agent', async () => {
    const { editor, chat, model } = journey;
    await editor.palette('PromptPilot: Choose Small Model');
    await editor.pick('Offline rules');
    await editor.palette('PromptPilot: Set API Key');
    await enterKey(editor, STORED_KEY);
    await editor.page
      .getByText(/stored, but not used\. Offline rules/)
      .first()
      .waitFor();
    await editor.page.getByRole('button', { name: 'Use This Key' }).click();
    await chat.frame.getByText(/API key from .*secret/i).waitFor();

    await finish('Print the environment', { shell: 'env' }, { text: 'Printed.' });
    assert.ok(JSON.stringify(model.smallRequests.at(-1).headers).includes(STORED_KEY));
    const { headers, raw, toolOutputs } = model.requests.at(-1);
    assert.ok(JSON.stringify(headers).includes(AGENT_KEY));
    assert.match(toolOutputs.at(-1), /^HOME=/m);
    assert.ok(!raw.includes(STORED_KEY));
  });

  it('offers the hooks after the first prompt, and then shows a turn of an agent that was started by hand', async () => {
    const { chat, model, sandbox } = journey;
    await installHooksAfter('Explain edit.sh');
    assert.equal(await notice(/Use PromptPilot inside Claude Code too/).count(), 0);
    assert.match(readFileSync(join(sandbox.project, '.claude/settings.local.json'), 'utf8'), /PostToolUse/);
    await (await finish('Document edit.sh')).getByText(/was started before the hooks were ready/).waitFor();

    model.script({ text: 'It checks for a file.' });
    const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
    const card = await chat.newCardAfter(async () => {
      await execa(join(sandbox.bin, 'claude'), ['-p', 'Explain check.sh'], options);
    });
    await reaches(card, 'finished');
    assert.match(await card.innerText(), /Explain check\.sh.*It checks for a file/s);
    await card.getByText(/typed in/i).waitFor();
  });

  it('sends a failing test run back to the agent', async () => {
    const edit = { shell: 'sh edit.sh' };
    const card = await finish('Make the change', edit, { text: 'Changed.' }, edit, { text: 'Mended.' });
    assert.match(journey.model.requests.at(-1).userText, /FAIL: broken exists/);
    await button(card, /^mended/).waitFor();
    await card.getByRole('heading', { name: /checks passed$/ }).waitFor();
    await card.getByText('A failure was sent back once.').waitFor();
  });

  it('reports on the set-up with Run Doctor, a refused key included', async () => {
    const { chat, editor, model, sandbox } = journey;
    await installHooksAfter('Explain edit.sh');
    model.scriptSmall({ status: 401 }, { status: 401 });
    await reaches(await chat.send('Add a tax field to the invoice in src/invoice.js'), 'finished');
    await editor.palette('PromptPilot: Run Doctor');
    const report = notice('Doctor: 2 findings');
    await report.getByText(/rejected the API key/).waitFor();
    await button(report, 'Set API Key').waitFor();
    await button(report, /^Passed/).click();
    await report
      .getByRole('region')
      .getByText(/Claude Code/)
      .first()
      .waitFor();
    const text = await report.innerText();
    assert.ok(![sandbox.project, '`', 'slm-'].some((raw) => text.includes(raw)), text);
  });

  it('carries the session across Switch Agent, and has Codex approve the hooks', async () => {
    const { editor, chat, model } = journey;
    await installHooksAfter('Make the change', { text: 'Mended.' });
    await editor.palette('PromptPilot: Switch Agent');
    await editor.page.getByPlaceholder(/carry across/).waitFor();
    await editor.pick('Codex');
    await chat.frame.getByTitle('Agent: Codex').waitFor();

    model.scriptSmall(PASS);
    const card = await chat.send('Describe the change');
    // Codex holds the prompt until the user has looked at the new hook.
    await editor.terminalShows(/Hooks need review/);
    await reaches(card, 'waiting');
    await button(card, 'Approve in Codex').click();
    await reaches(card, 'finished');
    assert.match(model.requests.at(-1).url, /responses/);
    assert.match(model.requests.at(-1).userText, /Describe the change[\s\S]*Mended\./);
    await notice('Codex runs the hooks').waitFor();
    assert.equal(await button(chat.frame, 'Approve in Codex').count(), 0);
  });

  it('does not call the hooks removed while those for all projects remain', async () => {
    await installHooksAfter('Explain edit.sh');
    await button(notice('Hooks are installed in Claude Code'), 'Install for All Projects').click();
    await notice('Hooks are installed in Claude Code for all projects').waitFor();
    await journey.editor.palette('PromptPilot: Remove Hooks');
    await button(notice('The hooks for all projects still run here'), 'Remove for All Projects').click();
    await notice('Hooks are removed').waitFor();
    assert.doesNotMatch(journey.sandbox.git('status', '--porcelain', '--ignored'), /\.codex|\.claude/);
  });
});

describe('the welcome', () => {
  const journey = useJourney({ agents: ['claude', 'codex'], settings: { 'promptpilot.normalizer': 'heuristic' } });

  it('says what is ready and what is one click away, and why a key with spaces is not stored', async () => {
    const setUp = journey.chat.frame.getByRole('list', { name: 'Set-up' });
    await setUp.getByText('Claude Code is installed.').waitFor();
    await button(setUp, 'Set API Key').waitFor();
    await journey.editor.palette('PromptPilot: Install Hooks');
    await setUp.getByText('Installed for Claude Code.').waitFor();
    await journey.editor.palette('PromptPilot: Remove Hooks');
    await button(setUp, 'Set Up').waitFor();

    await button(setUp, 'Set API Key').click();
    await enterKey(journey.editor, 'export KEY=made-up');
    await journey.editor.page.locator('.quick-input-message').getByText('This holds a space').waitFor();
  });
});
