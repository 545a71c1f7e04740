import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { AGENT_KEY } from '../../support/sandbox';
import { waitFor } from '../../support/wait';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';
import { assertLooksRight } from './support/looks';
import { specReply } from './support/replies';

const STORED_KEY = 'sk-ant-made-up-key-from-secret-storage';
const PASS = specReply({ route: 'passthrough' });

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

  async function finish(prompt, ...replies) {
    journey.model.scriptSmall(PASS);
    journey.model.script(...replies);
    const card = await journey.chat.send(prompt);
    await reaches(card, 'finished');
    return card;
  }

  it('gives a stored key to the small model, and never to the agent', async () => {
    const { editor, chat, model } = journey;
    await editor.palette('PromptPilot: Set API Key');
    await editor.page.getByPlaceholder('Provider of the small model').waitFor();
    await editor.pick('Anthropic');
    await editor.page.locator('.quick-input-box input[type=password]').fill(STORED_KEY);
    await editor.page.keyboard.press('Enter');
    await chat.frame.getByText(/API key from .*secret/i).waitFor();

    await finish('Print the environment', { shell: 'env' }, { text: 'Printed.' });
    assert.ok(JSON.stringify(model.smallRequests.at(-1).headers).includes(STORED_KEY));
    const { headers, raw, toolOutputs } = model.requests.at(-1);
    assert.ok(JSON.stringify(headers).includes(AGENT_KEY));
    assert.match(toolOutputs.at(-1), /^HOME=/m);
    assert.ok(!raw.includes(STORED_KEY));
  });

  it('offers the hooks after the first prompt, and installs them on request', async () => {
    const offer = notice(/Use PromptPilot inside Claude Code too/);
    await button(offer, 'Install Hooks').click();
    await notice('Codex will not run the hooks yet').waitFor();
    assert.equal(await offer.count(), 0);
    assert.match(readFileSync(join(journey.sandbox.project, '.claude/settings.local.json'), 'utf8'), /PostToolUse/);
  });

  it('sends a failing test run back to the agent', async () => {
    const edit = { shell: 'sh edit.sh' };
    const card = await finish('Make the change', edit, { text: 'Changed.' }, edit, { text: 'Mended.' });
    assert.match(journey.model.requests.at(-1).userText, /FAIL: broken exists/);
    await button(card, /^mended/).waitFor();
    await card.getByText(/^Tests passed.*sent back once/).waitFor();
    await card.getByText(/was started before the hooks were ready/).waitFor();
  });

  it('shows a turn of an agent that was started by hand', async () => {
    const { chat, model, sandbox } = journey;
    model.script({ text: 'It checks for a file.' });
    const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
    const card = await chat.newCardAfter(async () => {
      await execa(join(sandbox.bin, 'claude'), ['-p', 'Explain check.sh'], options);
    });
    await reaches(card, 'finished');
    assert.match(await card.innerText(), /Explain check\.sh.*It checks for a file/s);
    await card.getByText(/typed in/i).waitFor();
  });

  it('reports on the set-up with Run Doctor, a refused key included', async () => {
    const { chat, editor, model, sandbox } = journey;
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
    await assertLooksRight(journey, 'doctor');
    await button(report, /^Passed/).click();
  });

  it('carries the session across Switch Agent', async () => {
    const { editor, chat, model } = journey;
    await editor.palette('PromptPilot: Switch Agent');
    await editor.page.getByPlaceholder(/carry across/).waitFor();
    await editor.pick('Codex');
    await chat.frame.getByTitle('Agent: Codex').waitFor();

    model.scriptSmall(PASS);
    const card = await chat.send('Describe the change');
    // Codex holds the prompt until the user has looked at the new hook.
    await waitFor('the question', async () => /Hooks need review/.test(await editor.terminalText()));
    await reaches(card, 'waiting');
    await editor.leaveDialogInTerminal();
    await reaches(card, 'finished');
    assert.match(model.requests.at(-1).url, /responses/);
    assert.match(model.requests.at(-1).userText, /Describe the change[\s\S]*Mended\./);
    await button(card, 'Approve in Codex').click();
    await notice('Codex runs the hooks').waitFor();
  });

  it('does not call the hooks removed while those for all projects remain', async () => {
    await button(notice('Codex will not run the hooks yet'), 'Install for All Projects').click();
    await notice('Codex will not run the hooks yet').filter({ hasNotText: 'Install for All Projects' }).waitFor();
    await journey.editor.palette('PromptPilot: Remove Hooks');
    await button(notice('The hooks for all projects still run here'), 'Remove for All Projects').click();
    await notice('Hooks are removed').waitFor();
    await assertLooksRight(journey, 'hooks');
    assert.doesNotMatch(journey.sandbox.git('status', '--porcelain', '--ignored'), /\.codex|\.claude/);
  });
});
