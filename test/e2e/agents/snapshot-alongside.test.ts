import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdListing } from '../../support/snapshots';
import { waitFor } from '../../support/wait';
import { withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

describe('the snapshot for a prompt that is typed in the agent', () => {
  afterEach(cleanUp);

  for (const agent of AGENTS) {
    it(`${agent}: holds back the first write and not the model, and undo is exact`, async () => {
      const { box, model, prpt, start, ended } = await withHooks(agent, { rule: null });
      const notes = () => readFileSync(join(box.project, 'notes.txt'), 'utf8');
      const thread = await start('protocol');
      await thread.say('Say hello');
      await ended(1);

      box.write({ 'notes.txt': 'mine\n' });
      const letGitFinish = holdListing(box);
      const asked = model.requests.length;
      model.script({ shell: 'echo agent > notes.txt' });
      const saying = thread.say('Rewrite the notes');
      await waitFor('the request', () => model.requests.length > asked);
      assert.equal(notes(), 'mine\n');
      letGitFinish();
      await saying;

      const [, turn] = await ended(2);
      assert.deepEqual([notes(), turn.warnings, typeof turn.run.snapshot], ['agent\n', [], 'string']);
      await prpt('undo');
      assert.equal(notes(), 'mine\n');
    });
  }
});
