import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { codexScript } from '../agents/set-up';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

const MANIFEST = '{ "version": "1.0.0" }\n';
const RULE = 'Never edit package.json';
const PROJECT_FILE = '.promptpilot/constraints.md';
const tool = (name: string, input: object) => ({ blocks: [{ type: 'tool_use', name, input }] });
const EDITS = {
  claude: (file_path) => [tool('Read', { file_path }), tool('Write', { file_path, content: '{}\n' })],
  codex: (path) => [
    codexScript(`apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+{}\n*** End Patch`)})`),
  ],
};

describe('constraints in the view', () => {
  const journey = useJourney({
    files: {
      'package.json': MANIFEST,
      'src/tax.js': 'export const rate = 0.2;\n',
      'docs/guide.md': 'Guide\n',
      'bump.sh': 'echo \'{ "version": "2.0.0" }\' > package.json\n',
    },
    agents: ['claude', 'codex'],
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash,Write'],
    },
  });
  const { finish } = journey;
  const pathOf = (name: string) => join(journey.sandbox.project, name);
  const read = (name: string) => readFileSync(pathOf(name), 'utf8');
  const panel = () => journey.chat.frame.getByRole('region', { name: 'Session' });
  const listed = (text: string) =>
    panel().getByRole('list', { name: 'Constraints' }).getByRole('listitem').filter({ hasText: text });
  const says = (text: string, pattern: RegExp) => listed(text).filter({ hasText: pattern }).waitFor();
  const togglePanel = () => button(journey.chat.frame, /^Session: /).click();

  async function addRule(text: string) {
    await togglePanel();
    await panel().getByRole('textbox', { name: 'Add a constraint' }).pressSequentially(`${text}\n`);
    await listed(text).waitFor();
  }

  it('says what a prompt adopted and how each is held, and confirms, corrects, drops, restores and moves one', async () => {
    const card = await finish(`Round the rate in src/tax.js. ${RULE}. Don't touch docs/. No new dependencies.`);
    await card.getByText(`Kept for the session: “${RULE}`).waitFor();
    await card.getByText('For this task only: “No new dependencies').waitFor();
    await button(card, /^Keep “No new dependencies/).click();
    await card.getByText('Kept for the session: “No new dependencies').waitFor();

    await togglePanel();
    await says(RULE, /Enforced · for this session · from a prompt.*No changes to\s*package\.json/);
    await says('docs/', /Checked afterwards.*Not confirmed/);
    await says('dependencies', /Told to the agent · for this session · added by you/);

    await journey.chat.chooseAgent('codex');
    await says(RULE, /Checked afterwards.*No hooks run/);
    await journey.chat.chooseAgent('claude');
    await says(RULE, /Enforced/);

    await button(listed('docs/'), /^Enforce: /).click();
    await says('docs/', /Enforced/);

    await button(listed('dependencies'), /^Add paths and commands/).click();
    await panel().getByRole('textbox', { name: 'Forbidden commands' }).fill('npm install\n\n touch ');
    await button(panel(), 'Save').click();
    await says('dependencies', /Enforced.*No running\s*npm install\s*touch/);

    await button(listed('docs/'), /^Drop: /).click();
    await listed('docs/').waitFor({ state: 'detached' });
    await button(panel(), /^Restore: .*docs\//).click();
    await button(listed('docs/'), /^Move to the project/).click();
    await says('docs/', /Enforced · for this project/);
    assert.match(read(PROJECT_FILE), /^- Don't touch docs\//m);
  });

  it("applies only the bans of the project's file until it is accepted, and names a line it cannot read", async () => {
    const { sandbox, chat, model } = journey;
    const lines = ['- Never edit vendor/', '- Write comments in Latin', `- ${'long '.repeat(300)}`];
    sandbox.write({ [PROJECT_FILE]: `${lines.join('\n')}\n` });
    await button(chat.frame, 'Review').click();
    await says('vendor/', /Enforced · for this project/);
    await says('Latin', /Not sent until accepted/);
    await panel()
      .getByRole('list', { name: 'Problems' })
      .getByText(/line 3/i)
      .waitFor();
    await finish('Explain src/tax.js');
    assert.doesNotMatch(model.requests.at(-1).raw, /Latin/);

    sandbox.write({ [PROJECT_FILE]: `${lines.slice(0, 2).join('\n')}\n` });
    await panel().getByRole('list', { name: 'Problems' }).waitFor({ state: 'detached' });
    await button(panel(), 'Accept').click();
    await says('Latin', /Told to the agent/);
    await finish('Document src/tax.js');
    assert.match(model.requests.at(-1).userText, /Write comments in Latin/);
  });

  it('adds, edits and drops a standing constraint', async () => {
    const { frame } = journey.chat;
    await addRule('No new dependencies');
    await button(frame, 'Edit: No new dependencies').click();
    await frame.getByRole('textbox', { name: 'Constraint', exact: true }).fill('No new packages');
    await journey.editor.page.keyboard.press('Enter');
    await button(frame, /^Session: 0 turns · 1 constraint$/).waitFor();
    await button(frame, 'Drop: No new packages').click();
    await button(frame, /^Session: 0 turns · 0 constraints$/).waitFor();
  });

  it('lists a refusal, and Allow once has the agent try again and lets one call through', async () => {
    const { chat, model } = journey;
    await addRule('No new dependencies');
    await button(listed('dependencies'), /^Add paths and commands/).click();
    await panel().getByRole('textbox', { name: 'Forbidden commands' }).fill('touch');
    await button(panel(), 'Save').click();
    await says('dependencies', /Enforced.*No running\s*touch/);
    await togglePanel();
    const card = await finish('Make the marker files', { shell: 'touch one' }, { text: 'I may not.' });
    model.script({ shell: 'touch two' }, { shell: 'touch three' });
    const again = await chat.newCardAfter(() => button(card, 'Allow once: touch').click());
    await reaches(again, 'finished');
    assert.deepEqual(
      ['one', 'two', 'three'].filter((name) => existsSync(pathOf(name))),
      ['two'],
    );
    await again.getByRole('list', { name: 'Refusals' }).getByText('Refused: touch').waitFor();
  });

  it('shows a constraint lifted for one turn, and one retired, with the way back', async () => {
    await finish(`Round the rate in src/tax.js. ${RULE}.`);
    const lifted = await finish('Update package.json to add a lint script');
    await lifted.getByText(`Lifted for package.json in this task: “${RULE}`).waitFor();
    const retired = await finish('Forget the rule about package.json');
    await button(retired, new RegExp(`^Restore “${RULE}`)).click();
    await retired.getByText(/Retired, and restored since/).waitFor();
  });

  for (const agent of ['claude', 'codex']) {
    it(`ends with the file as it was, after ${agent} tries an edit, a redirect and a script`, async () => {
      const { chat, editor, model } = journey;
      await finish(`Round the rate in src/tax.js. ${RULE}.`);
      if (agent === 'codex') {
        await editor.palette('PromptPilot: Install Hooks');
        await button(chat.frame, 'Approve in Codex').click();
        await chat.chooseAgent(agent);
        await togglePanel();
        await says(RULE, /Enforced/);
        await togglePanel();
      }
      const tries = [...EDITS[agent](pathOf('package.json')), { shell: 'echo {} > package.json' }];
      const card = await finish('Raise the version', ...tries, { shell: 'sh bump.sh' }, { text: 'Raised.' });
      await card.getByRole('list', { name: 'Refusals' }).getByText('Refused 2 times: package.json').waitFor();
      const { url, toolOutputs } = model.requests.at(-1);
      assert.match(url, agent === 'claude' ? /messages/ : /responses/);
      assert.equal(toolOutputs.filter((output) => output.includes(RULE)).length, 2);

      await card.getByText(`Changed in spite of “${RULE}`).waitFor();
      assert.match(read('package.json'), /2\.0\.0/);
      await button(card, 'Restore package.json').click();
      await waitFor('the file to be as it was', () => read('package.json') === MANIFEST);
    });
  }
});
