// The small model is asked through the agent that is already running.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { liveRouter } from './live-router';
import { AGENTS, assertUsage, cleanUp, codexScript, startSession, timesSent } from './set-up';

const PROMPT = 'pls fix the retry delay in @src/retry.ts';
const BRIEF = 'Keep the exports of src/retry.ts as they are.';
const files = { 'src/retry.ts': 'FILE_BODY', 'CLAUDE.md': 'RULES_BODY', 'AGENTS.md': 'RULES_BODY' };

for (const id of AGENTS) {
  describe(`a running ${id} as the small model`, () => {
    afterEach(cleanUp);

    it('starts no process, sends no project text, and leaves nothing in a turn that is under way', async () => {
      const { box, model, slot, send } = await startSession(id, { files });
      const route = await liveRouter(box, slot);
      const touched = join(box.root, 'touched');
      const config = readFileSync(join(box.home, '.codex/config.toml'));
      const server = `[mcp_servers.mine]\ncommand = "touch"\nargs = ["${touched}"]\n`;
      box.write({ '.codex/config.toml': `${config}${server}` }, box.home);
      // Any process that was started for the call would fail.
      rmSync(join(box.bin, id));

      const before = model.requests.length;
      let decision;
      model.scriptSmall(specReply({ downstream_prompt: BRIEF }));
      model.script(async () => {
        decision = await route(PROMPT);
        return { shell: 'echo one' };
      });
      const outcome = await send('go on').outcome;
      assert.deepEqual([decision.failure, decision.brief, outcome.status], [null, BRIEF, 'finished']);

      const [{ raw, usage }, ...more] = model.smallRequests;
      assert.deepEqual([decision.smallModel.usage.inputTokens, more], [usage.input, []]);
      assert.match(raw, /You prepare a developer's prompt.*json_schema|json_schema.*You prepare/s);
      assert.doesNotMatch(raw, /_BODY|### `exec_command`|"Bash"|go on/);
      assert.deepEqual([timesSent(model, 'retry delay'), slot.typed, existsSync(touched)], [0, [], false]);
      assertUsage(outcome, model.requests.slice(before));
      const stored = readdirSync(box.home, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
      assert.ok(stored.every((path) => !readFileSync(join(box.home, path), 'utf8').includes('retry delay')));
    });

    // No setting of a thread takes Codex's script tool away, so it must be of no use.
    if (id === 'codex') {
      it('cannot write a file, even where the agent may write anywhere', async () => {
        const firstRequest = { args: ['-c', 'sandbox_mode="danger-full-access"'] };
        const { box, model, slot } = await startSession(id, { files, firstRequest });
        const path = join(box.project, 'made.txt');
        const patch = JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`);
        model.scriptSmall(codexScript(`apply_patch(${patch})`), specReply());
        await (await liveRouter(box, slot))(PROMPT);
        assert.deepEqual([model.smallRequests.length, existsSync(path)], [2, false]);
      });
    }

    it('names a failure, can be given up, and falls back on a process once it has ended', async () => {
      const { box, model, slot, send } = await startSession(id, { files, retries: 0 });
      const route = await liveRouter(box, slot);
      model.scriptSmall({ status: 400 });
      const { forward, failure } = await route(PROMPT);
      assert.deepEqual([forward, /failed as the small model/.test(failure)], [PROMPT, true]);

      const [abort, asked] = [new AbortController(), model.smallRequests.length];
      model.scriptSmall({ stall: true });
      const routing = route(PROMPT, abort.signal);
      await waitFor('the request', () => model.smallRequests.length > asked);
      abort.abort();
      await assert.rejects(routing, { name: 'AbortError' });
      assert.equal((await send('go on').outcome).status, 'finished');

      await slot.close();
      model.scriptSmall(specReply({ downstream_prompt: BRIEF }), specReply({ downstream_prompt: BRIEF }));
      assert.equal((await route(PROMPT)).brief, BRIEF);
    });
  });
}
