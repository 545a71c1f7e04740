import assert from 'node:assert/strict';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

describe('a thread that grows large', () => {
  const journey = useJourney({
    agents: ['claude'],
    files: { 'edit.sh': 'echo TOOL-OUTPUT\n' },
    settings: { 'promptpilot.normalizer': 'heuristic' },
  });
  const offer = () => journey.chat.frame.getByRole('region', { name: 'Rollover offer' });
  const gauge = (text) => journey.chat.frame.locator('.gauge', { hasText: text }).waitFor();

  async function turn(prompt, text, input, key = 'Enter') {
    journey.model.script({ text, usage: { input, cached: input - 1000, written: 0, output: 20 } });
    const card = await journey.chat.send(prompt, key);
    await reaches(card, 'finished');
    return { card, request: journey.model.requests.at(-1).raw };
  }

  it('rolls over unasked after Always', async () => {
    journey.model.script({ shell: 'sh edit.sh' });
    await turn('Run sh edit.sh and say what it does', 'It prints a line.', 132_000);
    await button(offer(), /compare a fresh one/).click();
    await button(offer(), 'Always').dblclick();
    await offer().waitFor({ state: 'detached' });
    const { request } = await turn('Add a comment to edit.sh', 'Added it.', 26_000);
    assert.match(request, /Agent: It prints a line\./);
    assert.doesNotMatch(request, /TOOL-OUTPUT/);
  });

  it('shows on the gauge, rolls over with one key, can be gone back to, and is restarted', async () => {
    journey.model.script({ shell: 'sh edit.sh' });
    await turn('Run sh edit.sh and say what it does', 'It prints a line.', 40_000);
    await gauge('40k · warm');
    assert.equal(await offer().count(), 0);

    await turn('Add a comment to edit.sh', 'Shall I add a test too?', 132_000);
    await gauge('132k');
    await offer()
      .getByRole('button', { name: /compare a fresh one/ })
      .click();
    assert.match(await offer().innerText(), /Go on\s+Enter\s+132k\s+~\$0\.03.*Ctrl\+Enter\s+~25k\s+~\$0\.13/s);

    const fresh = await turn('yes', 'Added the test.', 26_000, 'Control+Enter');
    assert.match(fresh.request, /User: Run sh edit\.sh.*Agent: Shall I add a test too\?/);
    assert.doesNotMatch(fresh.request, /TOOL-OUTPUT/);
    await gauge('26k');
    assert.equal(await offer().count(), 0);

    await button(fresh.card, 'Back to the earlier thread').click();
    await gauge('132k');
    await button(offer(), 'Hide the offer').click();
    const back = await turn('Rename the test to edit.test.sh', 'Renamed it.', 133_000);
    assert.equal(await journey.chat.turns.count(), 4);
    assert.match(back.request, /TOOL-OUTPUT.*outside this thread.*Agent: Added the test\./);
    assert.equal(await offer().count(), 0);

    const { editor, chat } = journey;
    await editor.palette('PromptPilot: Restart Session');
    const notice = chat.frame.getByRole('article', { name: /Restarted/ });
    await button(notice, /^Kept/).click();
    await notice.getByText('Asked: “Add a comment to edit.sh”').waitFor();
    await chat.frame.locator('.gauge').waitFor({ state: 'detached' });

    await editor.palette('PromptPilot: Show Telemetry');
    const panel = await editor.webview('.telemetry .turns');
    assert.match(await panel.getByRole('region', { name: 'Saved and added' }).innerText(), /Rollovers \(estimate\)/);
  });
});
