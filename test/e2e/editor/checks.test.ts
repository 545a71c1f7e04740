import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

const fix = (sign) => `echo "module.exports = (a, b) => a ${sign} b;" > sum.js`;

describe('checked work', () => {
  const journey = useJourney({
    files: {
      'go.mod': 'module sums\n',
      'test.js': "require('assert').equal(require('./sum.js')(2, 3), 5, 'sum of 2 and 3 is wrong');",
      'sum.js': 'module.exports = () => 0;',
      'data.json': '{}\n',
    },
    agents: ['claude', 'codex'],
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.claudeArgs': ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    },
  });

  it('checks the turn whose offer is taken for every turn', async () => {
    journey.sandbox.write({ 'package.json': '{"scripts": {"test": "node test.js"}}' });
    symlinkSync(which.sync('npm'), join(journey.sandbox.bin, 'npm'));
    rmSync(join(journey.sandbox.project, 'go.mod'));
    const card = await journey.finish('Fix the sum in sum.js', { shell: fix('+') });
    await button(card, 'After every turn').dblclick();
    await card.getByRole('heading', { name: /finished · checks passed$/ }).waitFor();
  });

  it("offers checks, sends the editor's errors back, and has each agent mend a failing test", async () => {
    const { chat, editor, model, finish, lastRequest } = journey;
    await editor.openFile('data.json');
    const unchecked = await finish('Break data.json and sum.js', { shell: `echo '{"a" 1}' > data.json; ${fix('/')}` });
    await unchecked.getByRole('heading', { name: /finished · not checked$/ }).waitFor();
    await unchecked.getByText(/Check with go test \.\/\.\.\., go vet/).waitFor();
    await unchecked.getByText('The editor has not analysed sum.js.').waitFor();
    await button(unchecked, '1 new error in the editor').waitFor();
    await reaches(await chat.newCardAfter(() => button(unchecked, 'Send back to the agent').dblclick()), 'finished');
    assert.match(lastRequest().userText, /data\.json:1: Colon expected/);
    assert.equal(await chat.turns.count(), 2);

    await button(chat.frame, /^Session: /).click();
    await chat.frame.getByRole('textbox', { name: 'New check' }).fill('node test.js');
    await button(chat.frame, 'Add the check').click();
    await button(chat.frame, 'Remove node test.js').waitFor();
    await button(chat.frame, /^Session: /).click();

    for (const agent of ['claude', 'codex']) {
      await chat.chooseAgent(agent);
      const before = model.requests.length;
      const replies = [
        { shell: fix('-') },
        { text: 'All tests pass.' },
        { shell: `${fix('+')}; echo // ${agent} >> sum.js` },
      ];
      const card = await finish('Fix the sum in sum.js', ...replies, { text: 'Really fixed.' });
      assert.match(model.requests[before + 2].userText, /sum of 2 and 3 is wrong/);
      await card.getByRole('heading', { name: /finished · checks passed$/ }).waitFor();
      for (const reply of ['All tests pass.', 'Really fixed.']) await card.getByText(reply).first().waitFor();
    }
  });
});
