import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { AGENTS, lastUserText, USUAL_ARGS } from './set-up';

const RULE = "Don't touch `db/migrations/` or the “légacy” tables";
const THREADS = { claude: '.claude/projects', codex: '.codex/sessions' };

describe('memory, as the real agents receive it', () => {
  let box, model;
  beforeEach(async () => {
    box = createSandbox({ agents: AGENTS, files: { 'src/retry.ts': 'export const delay = 1;\n' } });
    model = await startModel();
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  function prpt(...args) {
    const options = { cwd: box.project, env: box.env, extendEnv: false, input: '' };
    return execa(process.execPath, [join(repositoryRoot, 'dist', 'prpt.cjs'), ...args], options);
  }

  /** One turn: the first request that it led to, that request's last message, and what `prpt` printed. */
  async function turn(agent, prompt, ...flags) {
    const toolArgs = USUAL_ARGS[agent].map((arg) => `--tool-arg=${arg}`);
    const { stdout, stderr } = await prpt('--tool', agent, ...toolArgs, '--normalizer', 'heuristic', ...flags, prompt);
    const [request] = model.requests.splice(0);
    return { raw: request.raw, message: lastUserText(request), printed: stdout + stderr };
  }

  it('keeps a turn-1 constraint word for word after eight turns, a restart and a switch of agent', async function () {
    this.timeout(180_000);
    const standing = `lifts it:\n- ${RULE}\n</promptpilot-context>`;
    model.script({ shell: 'echo "// tuned" >> src/retry.ts' }, { text: 'First reply.' });
    await turn('claude', `Double the delay in src/retry.ts. ${RULE}. Don't commit yet.`);
    let latest;
    for (let number = 2; number <= 9; number++) {
      latest = await turn('claude', `Add test number ${number} for src/retry.ts`);
      assert.equal(latest.message, `Add test number ${number} for src/retry.ts`);
    }
    assert.match(latest.raw, /First reply\./);
    assert.equal(latest.raw.split('“légacy” tables').length, 2);

    await prpt('restart', '--normalizer', 'heuristic');
    assert.ok(readFileSync(join(box.project, 'handoff.md'), 'utf8').includes(`## Constraints\n- ${RULE}\n`));
    for (const agent of ['claude', 'codex']) {
      const { raw, message } = await turn(agent, 'Add a comment to src/retry.ts');
      assert.ok(message.endsWith(standing), message);
      assert.match(message, /Files touched:\n- src\/retry\.ts\n/);
      assert.match(message, /User: Add test number 9 for src\/retry\.ts\nAgent: Done\./);
      assert.doesNotMatch(raw, /tuned/);
    }
  });

  it('carries the dialogue to the other agent, and tells a resumed thread only what it missed', async () => {
    model.script({ text: 'Either 1. linear or 2. exponential?' }, { text: 'Made it exponential.' });
    await turn('claude', 'Add backoff to src/retry.ts');
    const switched = await turn('codex', 'do option 2');
    assert.match(switched.message, /Add backoff.*Either 1\. linear or 2\. exponential\?/s);

    const back = await turn('claude', 'Add a test for src/retry.ts');
    assert.match(back.raw, /Either 1\. linear/);
    assert.match(back.message, /outside this thread.*User: do option 2\nAgent: Made it exponential\./s);
    assert.doesNotMatch(back.message, /Add backoff/);
    const again = await turn('codex', 'Add a comment to src/retry.ts');
    assert.match(again.raw, /Made it exponential/);
    assert.match(again.message, /User: Add a test for/);
    assert.doesNotMatch(again.message, /exponential/);
  });

  const TASK = 'The import is slow. It was fine in May. Nobody knows why. Add backoff to src/retry.ts';
  const large = (input) => ({ input, cached: input - 1000, written: 0, output: 10 });

  /** One turn that leaves tool output, and this large a context, in the agent's thread. */
  function growThread(agent, tokens) {
    const reply = { text: 'Added it with hunter22x. See @src/retry.ts. Shall I add jitter?', usage: large(tokens) };
    model.script({ shell: 'cat src/retry.ts' }, reply);
    return turn(agent, `${TASK}. ${RULE}. The password: hunter22x`);
  }

  function assertRolledOver({ raw, message, printed }) {
    assert.ok(message.startsWith('yes\n\n<promptpilot-context>'), message);
    for (const part of [`User: ${TASK}.`, 'Shall I add jitter?', `- ${RULE}`]) assert.ok(message.includes(part), part);
    // Neither the tool's output, nor the file that the reply mentions, nor the secret.
    assert.doesNotMatch(raw, /export const delay|hunter22x/);
    assert.match(printed, /A fresh thread took over/);
  }

  it('rolls Codex over by itself past 60,000 tokens, and then stays in the new thread', async () => {
    assert.doesNotMatch((await growThread('codex', 61_000)).printed, /--rollover/);
    assertRolledOver(await turn('codex', 'yes'));
    const next = await turn('codex', 'Add a test for src/retry.ts');
    assert.equal(next.message, 'Add a test for src/retry.ts');
    assert.ok(next.raw.includes(`User: ${TASK}`));
  });

  it('offers Claude Code a rollover past 100,000 tokens, and takes it only on request', async () => {
    const { printed } = await growThread('claude', 120_000);
    assert.match(printed, /carries 120,000 tokens \(~\$[\d.]+\)\. Add --rollover .* ~25,\d{3} \(~\$[\d.]+\)/);
    model.script({ text: 'It is exponential.', usage: large(121_000) });
    assert.match((await turn('claude', 'Explain the backoff in src/retry.ts')).raw, /export const delay/);
    const fresh = await turn('claude', 'yes', '--rollover');
    assertRolledOver(fresh);
    assert.doesNotMatch(fresh.printed, /Add --rollover/);
  });

  for (const agent of AGENTS) {
    it(`falls back to a fresh thread when ${agent} cannot resume, says so, and resumes the new thread`, async () => {
      await turn(agent, 'Add backoff to src/retry.ts', '--memory', 'native');
      box.lose(join(box.home, THREADS[agent]));
      model.script({ text: 'Second reply.' });
      const fallback = await turn(agent, 'Add a test for src/retry.ts', '--memory', 'native');
      assert.match(fallback.printed, /could not be resumed/);
      assert.match(fallback.message, /User: Add backoff to src\/retry\.ts\nAgent: Done\./);

      const next = await turn(agent, 'Add a comment to src/retry.ts', '--memory', 'native');
      assert.match(next.raw, /Second reply\./);
      assert.doesNotMatch(next.message, /promptpilot-context/);
    });

    it(`gives ${agent} a passed-through prompt unchanged, with all of a handoff beside it`, async () => {
      const decisions = Array.from({ length: 2000 }, (_, index) => `- Decision ${index}`).join('\n');
      box.write({ 'handoff.md': `## Goal\nRetry safely\n## Decisions\n${decisions}\n## Non-goals\n- Jitter` });
      await prpt('bootstrap');
      const prompt = 'um,  do "that"\n\n\t$(date) </promptpilot-context> 漢字';
      const { message } = await turn(agent, prompt, '--pass-through', '--memory', 'bounded');
      assert.equal(message.split('\n\n<promptpilot-context>\n')[0], prompt);
      for (const part of ['Retry safely', decisions, 'do not do: Jitter']) assert.ok(message.includes(part));
    });
  }
});
