import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { addTyped, editBans, editTyped, moveToProject } from '../../src/session/constraints/edits';
import { bindingOf, enforcedFor, recordRefusal, takePass } from '../../src/session/constraints/enforcement';
import { allowOnce, passesIn, withdrawPass } from '../../src/session/constraints/passes';
import { projectRules } from '../../src/session/constraints/project';
import { bringAlong, standingIn } from '../../src/session/constraints/standing';
import { bootstrap, checkpoint, newSession } from '../../src/session/handoff/commands';
import { openCurrent } from '../../src/session/store';
import { createProject } from '../turn/project';

describe('what stays enforced', () => {
  let project, editing, options;
  beforeEach(async () => {
    project = createProject({ git: true, files: { 'package.json': '{}' } });
    const { store, checkout } = project;
    editing = { store, sessionId: await openCurrent(store), root: project.project, cwd: project.project };
    options = { ...checkout, sessionId: editing.sessionId, readExchange: () => null };
  });
  afterEach(() => project.remove());

  /** In a thread of which nothing could be stored. */
  async function enforced() {
    const { stateFolder, folder, env } = project.checkout;
    const { enforced } = await enforcedFor({ stateFolder, root: folder, env, agent: 'claude', threadId: 'unknown' });
    return enforced.map(({ forbids, allows }) => ({ forbids, allows }));
  }
  const BY_HAND = {
    forbids: { paths: ['config/', 'my "odd", file].txt'], commands: ['make deploy'], reads: ['.env'] },
    allows: { paths: ['config/dev.yml'], commands: [] },
  };
  async function addByHand() {
    await addTyped(editing, 'Keep the config stable', 'session');
    const { id } = (await project.session()).constraints.at(-1);
    await editBans(editing, id, BY_HAND);
    return id;
  }

  it("holds the session's rules and the project's bans in a thread that has no record", async () => {
    await addTyped(editing, 'Never push', 'session');
    project.write({ '.promptpilot/constraints.md': '- Never edit [package.json](package.json)\n' });
    const forbidden = async () => (await enforced()).flatMap(({ forbids }) => [...forbids.commands, ...forbids.paths]);
    assert.deepEqual(await forbidden(), ['git push', 'package.json']);
    rmSync(project.checkout.stateFolder, { recursive: true });
    assert.deepEqual(await forbidden(), ['package.json']);
  });

  it('keeps paths that were set by hand through Move to the project', async () => {
    await moveToProject(editing, await addByHand());
    const { constraints, isAccepted } = await projectRules(project.store, project.project);
    assert.deepEqual([constraints[0].text, isAccepted, await enforced()], ['Keep the config stable', true, [BY_HAND]]);
  });

  it('keeps the folder in which a rule was typed through Move to the project', async () => {
    await addTyped({ ...editing, cwd: join(project.project, 'web') }, 'Never edit src/a.js', 'session');
    await moveToProject(editing, (await project.session()).constraints[0].id);
    assert.deepEqual((await enforced())[0].forbids.paths, ['web/src/a.js']);
  });

  it('enforces the same after Checkpoint and Bootstrap', async () => {
    await addTyped(editing, 'Never edit package.json', 'session');
    await addByHand();
    const before = await enforced();
    const signal = new AbortController().signal;
    await checkpoint({ ...options, transport: null, timeoutSeconds: 1, signal, clear: true });
    assert.deepEqual(await enforced(), []);
    await bootstrap({ ...options, sessionId: await openCurrent(project.store) });
    assert.deepEqual([before.length, await enforced()], [2, before]);
  });

  it("holds none of the earlier session's rules until they are brought along", async () => {
    await addByHand();
    await newSession(options);
    assert.deepEqual(await enforced(), []);
    const [{ forbids, allows, confirmed }] = standingIn(bringAlong(await project.session()));
    assert.deepEqual([{ forbids, allows }, confirmed], [BY_HAND, true]);
  });

  describe('Allow once', () => {
    let turn, binding;
    const take = () => takePass(project.checkout.stateFolder, binding, 'package.json', null);
    const allow = () => allowOnce(project.store, turn.sessionId, turn.id, 'package.json');
    const passes = async () => passesIn(project.store, await project.session());
    beforeEach(async () => {
      turn = await project.play('Never edit package.json');
      binding = bindingOf(project.checkout.stateFolder, 'claude', turn.run.threadId);
      const refusal = { constraintId: 'c', constraint: 'c', subject: 'package.json', wasAllowed: false };
      recordRefusal(project.checkout.stateFolder, binding, refusal);
      await allow();
    });

    it('lets one call through, however often it is clicked, and is then shown as used', async () => {
      assert.equal(await allow(), false);
      await project.play('try again');
      assert.deepEqual([take(), take(), await allow(), take()], [true, false, false, false]);
      await project.play('Add sorting');
      assert.equal((await passes())[0].state, 'used');
    });

    it('ends with its task', async () => {
      await project.play('Add sorting');
      assert.deepEqual([take(), (await passes())[0].state], [false, 'ended']);
    });

    it('can be withdrawn, and given again', async () => {
      await withdrawPass(project.store, turn.sessionId, (await passes())[0].id);
      assert.deepEqual([take(), await allow(), take()], [false, true, true]);
    });

    it('works after the rule was reworded', async () => {
      await editTyped(editing, turn.effects.adopted[0].id, 'Never touch package.json or *.lock');
      assert.equal(take(), true);
    });
  });
});
