import assert from 'node:assert/strict';
import { PROJECT_FILES, plantFormat1 } from '../../support/format-1';
import { plantFormat2 } from '../../support/format-2';
import { OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';

describe('prpt show', () => {
  let box;
  const json = async (...args) => JSON.parse((await prpt(box, [...args, '--json'])).stdout);
  afterEach(() => box.remove());

  it('says when there is no such turn, and takes several words for a task', async () => {
    box = createSandbox();
    const [none, unknown] = [await prpt(box, ['show']), await prpt(box, ['show', 'config'])];
    assert.deepEqual([none.exitCode, none.stdout, unknown.exitCode], [1, '', 1]);
    assert.match(none.stderr, /no turn yet/);
    assert.match(unknown.stderr, /no turn "config".*prpt -- show config/);
    const { forward } = await prptJson(box, ['--dry-run', '--pass-through', 'show', 'the', 'config']);
    assert.equal(forward, 'show the config');
  });

  it('prints a turn that ended at our question as --json did, with telemetry off', async () => {
    box = createSandbox({ agents: ['claude'] });
    box.env.PROMPTPILOT_TELEMETRY_DISABLE = '1';
    const { exitCode, stderr, ...printed } = await prptJson(box, [...OFFLINE, 'fix it']);
    assert.deepEqual([exitCode, printed.status, (await json('stats')).turns], [3, 'asked', []]);
    assert.deepEqual(await json('show'), printed);
    assert.ok((await prpt(box, ['show'])).stdout.includes(printed.question));
  });

  for (const format of [1, 2]) {
    it(`prints the turns of format ${format}, with the figures that their log has`, async () => {
      box = format === 1 ? createSandbox({ files: PROJECT_FILES }) : plantFormat2();
      if (format === 1) plantFormat1(box);
      // It also finishes a turn that was left open.
      const { stdout } = await prpt(box, ['show']);
      const { turns } = await json('stats');
      for (const { id, status, route, filesChanged, agentUsage } of [turns[0], turns.at(-1)]) {
        const shown = await json('show', id);
        assert.deepEqual(
          [shown.turnId, shown.status, shown.route, shown.filesChanged, shown.agentUsage, shown.steps],
          [id, status, route, filesChanged, agentUsage, []],
        );
      }
      assert.match(stdout, new RegExp(`^Turn ${turns.at(-1).id} · .*\\n\\n> \\S`));
    });
  }

  it('prints a turn of format 2 whose log has gone', async () => {
    box = plantFormat2();
    const [{ id }] = (await json('stats')).turns;
    const before = await json('show', id);
    await prpt(box, ['stats', '--clear']);
    assert.deepEqual(await json('show', id), { ...before, receipt: null, agentUsage: null });
  });
});
