import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isProcessAlive } from '../../../src/workspace/processes';
import { waitFor } from '../../support/wait';
import { AGENTS, timesSent } from '../agents/set-up';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

const DRAFT = 'half a line';
const FOLLOW_UPS = [
  'Rename delay to pause in src/retry.ts',
  'Export a maximum from src/retry.ts',
  'and name it longest',
  'Remove the build folder',
  'Sort the exports of src/retry.ts',
];

/** The processes that our launches below `folder` have started, and that still run. */
function liveAgents(folder: string): number[] {
  const pids = execFileSync('find', [folder, '-name', 'agent.pid', '-exec', 'cat', '{}', '+'], { encoding: 'utf8' });
  return pids.split('\n').filter(Boolean).map(Number).filter(isProcessAlive);
}

describe('follow-ups, beside an extension that types into terminals', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': 'export const delay = 100;\n', 'edit.sh': 'true\n' },
    agents: AGENTS,
    settings: { 'promptpilot.normalizer': 'heuristic' },
    extensions: [join(import.meta.dirname, 'fixtures', 'terminal-activator')],
  });
  const activatorLog = () => join(journey.sandbox.home, 'terminals.log');
  const activatorDid = () =>
    existsSync(activatorLog()) ? readFileSync(activatorLog(), 'utf8').trim().split('\n') : [];
  const { finish, sendHeld } = journey;

  for (const agent of AGENTS) {
    it(`go to one process of ${agent}, also during a turn and after a reload`, async () => {
      const { editor, model, sandbox } = journey;
      await journey.chat.chooseAgent(agent);
      sandbox.write({ 'build/out.js': '' });
      await finish('Explain src/retry.ts');
      const [pid, ...others] = liveAgents(sandbox.root);
      assert.deepEqual([typeof pid, others], ['number', []]);

      for (const key of DRAFT) await editor.pressInTerminal(key);
      await editor.terminalShows(new RegExp(DRAFT));
      await finish(FOLLOW_UPS[0]);

      const steered = await sendHeld(FOLLOW_UPS[1], { shell: 'sh edit.sh' });
      await journey.chat.box.fill(FOLLOW_UPS[2]);
      await button(journey.chat.frame, 'Steer').click();
      await journey.chat.frame.getByRole('heading', { name: "Goes in at the agent's next step" }).waitFor();
      // Codex shows it only once it has entered the turn.
      if (agent === 'claude') await editor.terminalShows(/name it longest/);
      steered.release();
      await reaches(steered.card, 'finished');
      await steered.card.getByRole('figure', { name: 'Sent during the turn' }).getByText(FOLLOW_UPS[2]).waitFor();

      await editor.terminalShows(new RegExp(DRAFT));
      await editor.pressInTerminal('Control+U');

      model.script({ shell: 'rm -rf build' });
      await reaches(await journey.chat.send(FOLLOW_UPS[3]), 'waiting');
      await journey.reload();
      await waitFor('the restored terminal', () => activatorDid().length > 1);
      const asking = journey.chat.turns.last();
      await asking.locator('pre', { hasText: 'rm -rf build' }).waitFor();
      await editor.terminalShows(/1\. Yes/);
      assert.ok(existsSync(join(sandbox.project, 'build')));
      await editor.answerInTerminal(/1\. Yes/, 'Enter');
      await reaches(asking, 'finished');
      assert.ok(!existsSync(join(sandbox.project, 'build')));

      await finish(FOLLOW_UPS[4]);
      assert.deepEqual(liveAgents(sandbox.root), [pid]);
      assert.deepEqual(
        [...FOLLOW_UPS, DRAFT, 'venv/bin/activate'].map((text) => timesSent(model, text)),
        [1, 1, 1, 1, 1, 0, 0],
      );
      assert.deepEqual([await journey.chat.turns.count(), activatorDid()], [5, ['skipped', 'skipped']]);

      // Any other terminal is left to that extension.
      await editor.palette('Terminal: Create New Terminal');
      await waitFor('the activation line', () => activatorDid().includes('typed'));
    });

    it(`reach ${agent} exactly once after Esc`, async () => {
      const { chat, editor, model, sandbox } = journey;
      await chat.chooseAgent(agent);
      await finish('Explain src/retry.ts');
      const [pid] = liveAgents(sandbox.root);
      const { card } = await sendHeld('Document pause in src/retry.ts', {});
      await editor.terminalShows(/Document pause/);
      await editor.pressInTerminal('Escape');
      await reaches(card, 'interrupted');

      const requests = model.requests.length;
      const next = await chat.send('Inline pause in src/retry.ts');
      await reaches(next, 'finished');
      assert.deepEqual([timesSent(model, 'Inline pause'), model.requests.length], [1, requests + 1]);
      const saysRestarted = /The agent was restarted\. .*after Esc/.test(await next.innerText());
      assert.equal(saysRestarted, !isProcessAlive(pid));
    });
  }
});
