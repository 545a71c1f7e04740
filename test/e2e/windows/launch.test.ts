import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runHeadless } from '../../../src/agents/headless';
import { findAgents } from '../../../src/agents/installed';
import { prepareLaunch } from '../../../src/agents/terminal/prepare';
import { tooOldMessage } from '../../../src/agents/versions';
import { isProcessAlive } from '../../../src/workspace/processes';
import { waitFor } from '../../support/wait';
import { createProfile } from './set-up';

describe('an agent that npm installed', () => {
  let box;
  let agents;
  beforeEach(async () => {
    box = createProfile();
    agents = await findAgents(box.env);
  });
  afterEach(() => box.remove());

  const request = (agent, task) => ({
    agent,
    cwd: box.project,
    task,
    context: null,
    slashCommand: false,
    resume: null,
    args: [],
  });

  it('is found off PATH, and told to update with npm', async () => {
    assert.deepEqual(
      agents.map(({ executable }) => executable.toLowerCase()),
      ['claude.cmd', 'codex.cmd'].map((name) => join(box.npm, name).toLowerCase()),
    );
    assert.match(
      await tooOldMessage(agents[1], box.env),
      /^Codex 0\.1\.0 is older .* `npm install -g @openai\/codex@latest`/,
    );
  });

  it("gets a terminal's prompt as one argument that cmd.exe never sees", async () => {
    const task = 'Fix "a b" & echo %PATH% ^ é\nthen C:\\dir\\';
    for (const agent of agents) {
      const { command, handle } = await prepareLaunch(request(agent, task), {}, { folder: box.home, env: box.env });
      await box.run(command.shellPath, command.shellArgs, { cwd: command.cwd });
      assert.equal(box.calls().at(-1).args.at(-1), task);
      assert.match(handle.channel.problem, /On Windows each follow-up needs a restart/);
    }
    assert.equal(box.calls().length, 2);
  });

  it('ends when its turn is stopped', async () => {
    const stop = new AbortController();
    const outcome = runHeadless(request(agents[0], 'never finish'), { env: box.env, signal: stop.signal });
    await waitFor('the agent to start', () => box.calls().length > 0);
    stop.abort();
    assert.equal((await outcome).status, 'interrupted');
    await waitFor('the agent to end', () => !isProcessAlive(box.calls()[0].pid));
  });
});
