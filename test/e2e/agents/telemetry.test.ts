// From a real agent's turn, through the hook and the log, to `prpt stats` and `prpt replay`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const TEST_RUN = [
  '===== test session starts =====',
  ...Array.from({ length: 300 }, (_, n) => `tests/test_a.py::test_case_${n} PASSED`),
  'FAILED tests/test_a.py::test_last - assert 1 == 2',
  '===== 1 failed, 300 passed in 1.00s =====',
].join('\n');

const AGENTS = {
  claude: { args: ['--allowedTools=Bash'], exitCode: 0, bytesPerToken: 3 },
  codex: {
    args: ['--dangerously-bypass-hook-trust', '--dangerously-bypass-approvals-and-sandbox'],
    exitCode: 1,
    bytesPerToken: 4.1,
  },
};

for (const [agent, { args, exitCode, bytesPerToken }] of Object.entries(AGENTS)) {
  describe(`telemetry with ${agent}`, () => {
    let sandbox;
    let model;
    async function prpt(...words) {
      const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, stdin: 'ignore' as const };
      return (await execa(process.execPath, [join(repositoryRoot, 'dist', 'prpt.cjs'), ...words], options)).stdout;
    }

    before(async () => {
      sandbox = createSandbox({
        agents: [agent],
        files: { 'check.sh': `cat <<'END'\n${TEST_RUN}\nEND\nexit ${exitCode}\n` },
      });
      model = await startModel();
      sandbox.useModel(model);
    });
    after(() => {
      model.close();
      sandbox.remove();
    });

    it('reports the usage that the model reported, and the saving that the model saw', async () => {
      await prpt('install-hook', '--tool', agent);
      model.script({ shell: 'sh check.sh' });
      await prpt(
        '--tool',
        agent,
        '--normalizer',
        'heuristic',
        ...args.map((arg) => `--tool-arg=${arg}`),
        'Run sh check.sh',
      );

      const { turns, outputs } = JSON.parse(await prpt('stats', '--last', '1', '--json'));
      const sum = (field) => model.requests.reduce((total, { usage }) => total + usage[field], 0);
      assert.deepEqual(turns[0].agentUsage, {
        inputTokens: sum('input'),
        cachedInputTokens: sum('cached'),
        outputTokens: sum('output'),
      });
      assert.deepEqual(
        outputs.map(({ effect }) => effect),
        ['confirmed'],
      );

      const seen = model.requests.at(-1).toolOutputs.join('');
      const removed = (TEST_RUN.length - Buffer.byteLength(seen)) / bytesPerToken;
      const { savedTokens } = turns[0].receipt.compression;
      assert.ok(removed > 2000 && Math.abs(savedTokens - removed) < 50, `${savedTokens} claimed, ${removed} removed`);

      const { comparisons } = JSON.parse(await prpt('replay', '--normalizer', 'heuristic', '--json'));
      assert.deepEqual(
        comparisons.map(({ kind, outcome }) => `${kind} ${outcome}`),
        ['output same', 'prompt same'],
      );
    });
  });
}
