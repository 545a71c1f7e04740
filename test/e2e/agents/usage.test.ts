// A home where both agents ran by hand, in two projects, before PromptPilot was there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { createUsageFeed } from '../../../src/extension/telemetry/usage-feed';
import { count } from '../../../src/text/numbers';
import { DEFAULT_SHARED_SETTINGS } from '../../../src/workspace/shared-settings';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { spawnSubagent } from './set-up';

describe('work from before the install', () => {
  let box;
  let model;
  let other;
  beforeEach(async () => {
    box = createSandbox({ agents: ['claude', 'codex'] });
    model = await startModel();
    box.useModel(model);
    other = join(box.home, 'blog');
    mkdirSync(other);
    execFileSync('git', ['init', '-q'], { cwd: other, env: box.env });
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  const run = (program, args, cwd = box.project) =>
    execa(program, args, { cwd, env: box.env, extendEnv: false, input: '' });
  async function claude(args, cwd) {
    const options = ['--output-format', 'json', '--permission-mode', 'manual', '--allowedTools', 'Bash,Write'];
    return JSON.parse((await run('claude', ['-p', ...args, ...options], cwd)).stdout);
  }
  const codex = async (args, cwd) =>
    /"thread_id":"([^"]+)/.exec((await run('codex', ['exec', '--json', ...args], cwd)).stdout)[1];
  const served = (field) =>
    [...model.requests, ...model.smallRequests].reduce((sum, { usage }) => sum + usage[field], 0);

  it('is counted exactly, across resumes, forks, subagents and compactions', async () => {
    model.script({ shell: 'echo hi' }, { blocks: [spawnSubagent.claude] });
    const { session_id: id } = await claude(['Hello']);
    await claude(['/compact', '--resume', id]);
    const fork = await claude(['Fork', '--resume', id, '--fork-session']);
    const elsewhere = await claude(['Hello'], other);
    model.script({ shell: 'echo hi' });
    const thread = await codex(['Hello']);
    await codex(['resume', thread, 'Again']);
    await codex(['fork', thread, 'Fork']);
    await codex(['Hello'], other);

    const { rows, totals } = await prptJson(box, ['usage', '--by', 'project']);
    const exact = ['input', 'cached', 'output'].map(served);
    assert.deepEqual([totals.inputTokens, totals.cachedInputTokens, totals.outputTokens], exact);
    assert.deepEqual(
      rows.map(({ key, agents }) => [key, agents.toSorted().join()]),
      [
        [box.project, 'claude,codex'],
        [other, 'claude,codex'],
      ],
    );
    // Codex's model has no price, and a fork's reported cost includes its original's.
    assert.equal(totals.costUsd.toFixed(6), (fork.total_cost_usd + elsewhere.total_cost_usd).toFixed(6));

    let shown;
    const feed = createUsageFeed({ env: box.env, settings: () => DEFAULT_SHARED_SETTINGS }, ({ usage }) => {
      shown = usage;
    });
    await feed.find({ by: 'project', days: 30, session: null });
    const [input, cached, output] = exact.map(count);
    assert.equal(shown.periods.at(-1).tokens, `${input} tokens in (${cached} cached), ${output} out`);
  });

  for (const [first, second] of [
    ['claude', 'codex'],
    ['codex', 'claude'],
  ]) {
    it(`is found in ${first}'s own thread, opens without undo, and goes on in either agent`, async () => {
      model.script({ shell: 'echo ONLY$((1+1))OUTPUT' }, { text: 'The zebra is striped.' });
      const id = first === 'claude' ? (await claude(['Describe it'])).session_id : await codex(['Describe it']);
      const search = async (text, ...more) =>
        (await prptJson(box, ['sessions', '--search', text, ...more], { cwd: other })).sessions;
      const [{ id: foundId, project, title, found }] = await search('ZEBRA', '--all');
      assert.deepEqual([foundId, project, title, found], [id, box.project, 'Describe it', 'The zebra is striped.']);
      assert.deepEqual(await search('ONLY2OUTPUT', '--all'), []);

      const opened = await prptJson(box, ['sessions', '--all', '--switch', id], { cwd: other });
      assert.deepEqual(
        (await search('zebra', '--all')).map((session) => session.id),
        [opened.id],
      );
      assert.equal((await prptJson(box, ['sessions', '--search', 'striped'])).sessions[0].id, opened.id);
      const turn = await prptJson(box, ['show']);
      assert.deepEqual([turn.status, turn.steps[0].kind], ['finished', 'command']);
      assert.equal((await prpt(box, ['undo'])).exitCode, 1);

      await prpt(box, [...OFFLINE, ...ALLOWED[first], '--pass-through', 'Go on']);
      assert.match(model.requests.at(-1).toolOutputs.join(), /ONLY2OUTPUT/);
      await prpt(box, [...OFFLINE, ...ALLOWED[second], '--pass-through', 'And now you']);
      assert.match(model.requests.at(-1).userText, /zebra is striped.*And now you|And now you.*zebra is striped/s);
    });
  }

  it('counts a compaction that was typed between two turns, once', async () => {
    const send = (prompt) => prptJson(box, [...OFFLINE, ...ALLOWED.claude, '--pass-through', prompt]);
    await send('Hello');
    const [thread] = (await prptJson(box, ['usage', '--by', 'session'])).rows;
    await claude(['/compact', '--resume', thread.key]);
    await send('Go on');
    await send('/compact');
    await send('And on');
    const { totals, context, costs } = await prptJson(box, ['stats']);
    assert.deepEqual([totals.agent.inputTokens.sum, context.compactions, costs.session.turns], [served('input'), 2, 3]);
  });
});
