import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSERTION, CONFIG_FILES, claudePayload, codexPayload, pytestRun } from '../../hook/support';
import { createProfile, IS_WINE } from './set-up';

describe('the installed hook commands', () => {
  let box;
  before(async () => {
    box = createProfile();
    const { exitCode, stderr } = await box.prpt(['install-hook']);
    assert.equal(exitCode, 0, stderr);
  });
  after(() => box.remove());

  /** Runs what the agent's configuration holds for an event, and returns what it printed. Wine has no PowerShell. */
  async function fire(agent, payload) {
    const groups = JSON.parse(readFileSync(join(box.project, CONFIG_FILES[agent]), 'utf8')).hooks[
      payload.hook_event_name
    ];
    const matching = groups.filter(({ matcher }) => !matcher || new RegExp(`^(${matcher})$`).test(payload.tool_name));
    let printed = '';
    for (const { command, shell } of matching.flatMap(({ hooks }) => hooks)) {
      const options = { input: JSON.stringify(payload), cwd: payload.cwd };
      const { stdout, stderr, exitCode } =
        shell === 'powershell' && !IS_WINE
          ? await box.run('powershell.exe', ['-NoProfile', '-Command', command], options)
          : await box.run(command, [], { ...options, shell: true });
      assert.deepEqual([exitCode, stderr], [0, '']);
      printed += stdout;
    }
    return printed;
  }

  const output = pytestRun(300, { failing: true }).replaceAll('\n', '\r\n');
  function assertShortened(reply) {
    assert.ok(reply.includes(ASSERTION) && reply.includes('PromptPilot shortened'), reply);
    assert.ok(reply.length < output.length / 5);
  }

  it("shorten the output of Codex's shell", async () => {
    assertShortened(await fire('codex', codexPayload(box, output)));
  });

  for (const tool of ['Bash', 'PowerShell']) {
    it(`shorten the output of Claude Code's ${tool} tool`, async () => {
      assertShortened(await fire('claude', { ...claudePayload(box, output), tool_name: tool }));
    });
  }

  it('leave alone a file that PowerShell reads', async () => {
    for (const command of ['$l = Get-Content log.txt; $l', '[IO.File]::ReadAllText("log.txt")']) {
      assert.equal(await fire('claude', { ...claudePayload(box, output, { command }), tool_name: 'PowerShell' }), '');
    }
  });

  it("use one state folder, whether the drive is spelled the editor's way or the terminal's", async () => {
    const cwd = box.project.replace(/^\w/, (drive) => drive.toLowerCase());
    assertShortened(await fire('claude', claudePayload(box, output, { cwd })));
    assert.equal(readdirSync(join(box.home, '.promptpilot', 'workspaces')).length, 1);
  });
});
