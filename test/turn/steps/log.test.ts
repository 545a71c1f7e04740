import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { STEP_LIMITS } from '../../../src/agents/excerpt';
import { stepsFile } from '../../../src/session/layout';
import { openCurrent, openStore } from '../../../src/session/store';
import { newTurnId } from '../../../src/session/turn-ids';
import { appendSteps, readSteps } from '../../../src/turn/steps/log';
import { newTurn } from '../../../src/turn/turn';
import { addTurn, removeEntry } from '../../../src/turn/turn-store';
import { checkoutAt } from '../../../src/workspace/checkouts';
import { STORE_FORMAT } from '../../../src/workspace/format';
import { createSandbox } from '../../support/sandbox';

const command = (id, more = {}) => {
  const running = { endedAt: null, exitCode: null, output: '', isBackground: false };
  return { kind: 'command', id, at: 1, command: 'npm test', ...running, ...more };
};
const edit = (id, cwd, path) => ({ kind: 'edit', id, at: 1, endedAt: 2, cwd, path, diff: '', hasFailed: false });
const request = (id, outputTokens) => {
  const usage = [{ model: 'm', inputTokens: 0, cachedInputTokens: 0, cacheWriteTokens: 0, outputTokens }];
  return { id, at: 1, usage, tier: null };
};

describe("a turn's stored steps", () => {
  let box;
  let warnings;
  beforeEach(() => {
    box = createSandbox({ files: { 'src/a.ts': '' } });
    warnings = [];
  });
  afterEach(() => box.remove());

  async function storedTurn(prompt = 'Fix it') {
    const store = openStore(join(box.home, 'state'), { warn: (message) => warnings.push(message) });
    const sessionId = await openCurrent(store);
    const turn = await addTurn(
      store,
      newTurn({ sessionId, id: newTurnId(store), source: 'editor', owner: null, prompt }),
    );
    return {
      store,
      turn,
      path: join(store.folder, stepsFile(sessionId, turn.id)),
      append: (steps, requests = []) => appendSteps({ store, folder: box.project }, turn, steps, requests),
      read: () => readSteps(store, turn),
    };
  }

  it('are the newest copies, in order, whatever the order and repetition of the saves', async () => {
    const { append, read, path } = await storedTurn();
    const versions = ['c', 'b', 'a'].map((id, index) => {
      const place = { at: Math.min(index, 1), order: index };
      return [
        command(id, place),
        command(id, { ...place, revision: 1, isBackground: true }),
        command(id, { ...place, revision: 2, isBackground: true, endedAt: 9, exitCode: 3 }),
      ];
    });
    const all = [...versions.flat(), request('r', 0), request('r', 1), request('r', 40)];
    const saves = fc.array(fc.shuffledSubarray(all), { maxLength: 12 });
    const property = fc.property(saves, fc.nat(), (batches, place) => {
      rmSync(path, { force: true });
      for (const batch of batches.toSpliced(place % (batches.length + 1), 0, all)) {
        append(...[true, false].map((isStep) => batch.filter((entry) => 'kind' in entry === isStep)));
      }
      assert.deepEqual(read(), { steps: versions.map((each) => each.at(-1)), requests: [request('r', 40)] });
      assert.ok(readFileSync(path, 'utf8').split('\n').filter(Boolean).length <= all.length);
    });
    fc.assert(property, { seed: 24, numRuns: 100 });
    assert.deepEqual(warnings, []);
  });

  it("are not undone by another process's stale copy, nor by a torn line", async () => {
    const { append, read, path } = await storedTurn();
    const ended = command('a', { endedAt: 2, exitCode: 0 });
    append([ended]);
    appendFileSync(
      path,
      `${JSON.stringify({ v: STORE_FORMAT, step: command('a') })}\n{"v":${STORE_FORMAT},"step":{"ki`,
    );
    assert.deepEqual(read().steps, [ended]);
    append([command('b')]);
    assert.deepEqual(read().steps, [ended, command('b')]);
    appendFileSync(path, `${JSON.stringify({ v: STORE_FORMAT + 1, step: command('c') })}\n`);
    assert.equal(read().steps.length, 2);
    assert.match(warnings.join(), /newer PromptPilot/);
  });

  it('are masked before they are cut, and words stay whole', async () => {
    const { append, read, path } = await storedTurn('The staging password is hunter2!x9');
    const key = `ghp_${'a1B2'.repeat(9)}`;
    const cutsInside = (gap) => `${' '.repeat(gap)}${key}${' pad'.repeat(50_000)} ${key}${' '.repeat(3 * gap)}FAILED`;
    const plan = 'Step. '.repeat(20_000);
    append([
      ...[985, 990, 995].map((gap) => command(`${gap}`, { output: cutsInside(gap) })),
      command('login', { command: 'login hunter2!x9' }),
      { kind: 'plan', id: 'plan', at: 2, endedAt: 2, text: plan, isApproved: true },
    ]);
    assert.doesNotMatch(readFileSync(path, 'utf8'), /ghp_|a1B2|hunter2/);
    const { steps } = read();
    assert.ok(steps[0].output.length <= STEP_LIMITS.output && steps[0].output.endsWith('FAILED'));
    assert.equal(steps.at(-1).text, plan);
  });

  it('have paths relative to the checkout that each ran in', async () => {
    const { append, read } = await storedTurn();
    const worktree = join(box.project, '.claude/worktrees/w');
    box.git('worktree', 'add', '--quiet', worktree);
    const link = join(box.home, 'link');
    symlinkSync(box.project, link);
    append([
      edit('1', join(box.project, 'src'), 'a.ts'),
      edit('2', link, join(link, 'gone/b.ts')),
      edit('3', worktree, join(worktree, 'src/a.ts')),
      edit('4', worktree, join(box.project, 'src/a.ts')),
      edit('5', box.project, join(box.home, 'notes.md')),
    ]);
    assert.deepEqual(
      read().steps.map(({ checkout, cwd, path }) => [checkout, cwd, path]),
      [
        ['', 'src', 'src/a.ts'],
        ['', '.', 'gone/b.ts'],
        [checkoutAt(box.project, worktree).id, '.', 'src/a.ts'],
        ['', '.claude/worktrees/w', 'src/a.ts'],
        [undefined, box.project, join(box.home, 'notes.md')],
      ],
    );
  });

  it('are owner-only, go with their turn, and do not come back', async () => {
    const { append, store, turn, path } = await storedTurn();
    append([command('a')]);
    assert.equal(statSync(path).mode & 0o777, 0o600);
    await removeEntry(store, turn);
    append([command('b')]);
    assert.deepEqual([existsSync(path), warnings], [false, []]);
  });
});
