import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { holdListing } from '../../support/snapshots';
import { waitFor } from '../../support/wait';
import { ARGS, withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

const throughPrpt = (prpt, agent) => ({
  say: (prompt) =>
    prpt(
      '--tool',
      agent,
      '--normalizer',
      'heuristic',
      '--auto',
      prompt,
      ...ARGS[agent].map((arg) => `--tool-arg=${arg}`),
    ),
});

describe("a turn's first snapshot", () => {
  afterEach(cleanUp);

  for (const [agent, way] of AGENTS.flatMap((agent) => ['by hand', 'prpt'].map((way) => [agent, way]))) {
    it(`${agent}, ${way}: holds back the first write and not the model, and undo is exact`, async () => {
      const { box, model, prpt, start, ended } = await withHooks(agent, { rule: null });
      const notes = () => readFileSync(join(box.project, 'notes.txt'), 'utf8');
      const thread = way === 'prpt' ? throughPrpt(prpt, agent) : await start('protocol');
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

  it('still lets a write be undone if hooks were expected and none ran, and the next prompt waits for it', async () => {
    const { box, model, prpt, ended } = await withHooks('codex', { rule: null });
    const { say } = throughPrpt(prpt, 'codex');
    box.write({ 'notes.txt': 'mine\n' });
    await say('Say hello');
    rmSync(join(box.project, '.codex/hooks.json'));

    // Saved again, so that the snapshot looks at it only once git has finished.
    box.write({ 'notes.txt': 'mine\n' });
    const letGitFinish = holdListing(box);
    model.script({ shell: 'echo agent >> notes.txt' }, () => {
      letGitFinish();
      return { text: 'Done.' };
    });
    await say('Add to the notes');
    const [, { changes }] = await ended(2);
    assert.deepEqual(
      changes.files.map(({ path, by, during }) => [path, by, during]),
      [['notes.txt', 'turn', 'echo agent >> notes.txt']],
    );
    await prpt('undo', '--all');
    assert.equal(readFileSync(join(box.project, 'notes.txt'), 'utf8'), 'mine\n');
    await say('Say goodbye');
    assert.equal((await ended(3))[2].run.isSnapshotAlongside, undefined);
  });
});
