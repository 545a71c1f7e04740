import assert from 'node:assert/strict';
import { join } from 'node:path';
import { addChecks } from '../../src/checks/project-checks';
import { checkRound } from '../../src/turn/life/checking';
import { checksOf } from '../../src/turn/life/verdict';
import { beforeStep } from '../../src/turn/watch/around-step';
import { checkoutIdOf } from '../../src/workspace/checkouts';
import { createProject } from './project';

describe('a round of checks', () => {
  let project;
  beforeEach(() => {
    project = createProject({ files: { 'a.js': 'good', 'web/a.js': 'good' }, git: true });
  });
  afterEach(() => project.remove());

  it('runs verify in its own folder, although the same words have passed at the root', async () => {
    const command = 'grep -q good a.js';
    await addChecks(project.store, [command]);
    const turn = await project.begin('Break it');
    await project.take(turn);
    project.write({ 'web/a.js': 'bad' });
    const verify = { folder: join(project.project, 'web'), command, retries: 1, timeoutSeconds: 60 };
    const { failure } = await checkRound(project.checkout, turn, { verify, signal: new AbortController().signal });
    assert.match(failure, /Command: cd web && grep/);
  });

  it('sends back a new failure of a check that was failing already, and not the old one', async () => {
    await addChecks(project.store, ['! grep bad a.js']);
    async function failureAfter(text) {
      const turn = await project.begin('Change it');
      await project.take(turn);
      project.write({ 'a.js': text });
      const { failure } = await checkRound(project.checkout, turn, {
        verify: null,
        signal: new AbortController().signal,
      });
      await project.finish(turn);
      return failure;
    }
    assert.match(await failureAfter('bad tax'), /bad tax/);
    assert.equal(await failureAfter('bad tax\ngood sum'), undefined);
    assert.match(await failureAfter('bad tax\nbad sum'), /bad sum/);
  });

  it('runs in the worktree that the agent entered, whatever passed in the checkout that it left', async () => {
    const { checkout, store } = project;
    const tree = join(project.home, 'tree');
    project.git('worktree', 'add', '--quiet', tree);
    const command = 'grep -q good a.js';
    await addChecks(store, [command]);
    const turn = await project.begin('Break it');
    await project.take(turn);
    const at = Date.now();
    const step = { ...checkout, sessionId: turn.sessionId, id: turn.id, step: 'edit' };
    await beforeStep(step, [{ checkout: checkoutIdOf(tree), paths: ['a.js'] }]);
    project.write({ 'a.js': 'bad' }, tree);
    const endedAt = Date.now();
    const ran = { command, exitCode: 0, output: '', isBackground: false, cwd: project.project };
    const steps = [
      { kind: 'edit', id: 'edit', at, endedAt, path: join(tree, 'a.js'), diff: '-good\n+bad\n', hasFailed: false },
      { kind: 'command', id: 'check', at: endedAt, endedAt, ...ran },
    ];
    await project.tell(turn, { kind: 'step', steps });

    const { failure } = await checkRound(checkout, turn, { verify: null, signal: new AbortController().signal });
    assert.match(failure, /Command: grep -q good a.js/);
    const { checks, changes } = await project.finish(turn);
    assert.deepEqual([checks.state, checksOf(checkout, turn, changes).state], ['failed', 'unchecked']);
  });
});
