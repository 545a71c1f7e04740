// Runs the installed hook the way an agent would, on a sample, in a scratch home so that no log sees it.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { windowsCommand } from '../../agents/hooks/runtime';
import { noticedOutputs } from '../../compress/notice';
import { faultsSince } from '../../telemetry/log/faults';
import { savedOutputPaths } from '../../telemetry/log/saved-output';
import { inScratchFolder, runProgram } from '../../workspace/run-program';
import { type Environment, stateFolder } from '../../workspace/state-folder';
import type { HookFile } from './file';

const TIMEOUT_MS = 20_000;
const TOTALS = '200 passed in 0.42s';
const SAMPLE = [
  '============================= test session starts ==============================',
  'collecting ... collected 200 items',
  '',
  ...Array.from({ length: 200 }, (_, index) => `tests/test_sample.py::test_case_${index} PASSED [${index >> 1}%]`),
  '',
  `============================= ${TOTALS} ==============================`,
].join('\n');

/** What is wrong with the hook, or null if it shortened the sample and saved the original. */
export function probeHook({ agent, command }: HookFile, env: Environment): Promise<string | null> {
  return inScratchFolder(env, async (scratch) => {
    const rollout = join(scratch, 'rollout.jsonl');
    const rows = [
      { type: 'function_call', call_id: 'sample' },
      { type: 'item_completed', item: { id: 'sample', exit_code: 0 } },
    ];
    await writeFile(rollout, rows.map((payload) => `${JSON.stringify({ payload })}\n`).join(''));
    const payload = {
      hook_event_name: 'PostToolUse',
      session_id: 'doctor',
      transcript_path: rollout,
      cwd: scratch,
      tool_name: 'Bash',
      tool_use_id: 'sample',
      tool_input: { command: 'pytest -v' },
      tool_response: agent === 'claude' ? { stdout: SAMPLE, stderr: '', interrupted: false } : SAMPLE,
    };
    const scratchEnv = {
      ...env,
      PROMPTPILOT_HOME: join(scratch, 'home'),
      PROMPTPILOT_COMPRESS_DISABLE: '',
      CLAUDE_PROJECT_DIR: scratch,
    };
    // Claude Code's own command needs Git Bash there, which we would have to guess at.
    const runnable = process.platform === 'win32' ? windowsCommand([agent], env) : command;
    const { stdout } = await runProgram(runnable, [], {
      shell: true,
      cwd: scratch,
      env: scratchEnv,
      input: JSON.stringify(payload),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });

    const state = stateFolder(scratch, scratchEnv);
    const [id] = noticedOutputs(stdout);
    if (!stdout) return faultsSince(state, new Date(0))[0]?.message ?? 'it gave no reply';
    if (!id || !shortenedText(stdout)?.includes(TOTALS)) return 'its reply is not one that the agent would use';
    return (await readFile(savedOutputPaths(state, id).raw, 'utf8')) === SAMPLE ? null : 'it did not save the original';
  });
}

function shortenedText(stdout: string): string | undefined {
  if (!stdout.startsWith('{')) return undefined;
  const reply = JSON.parse(stdout);
  return reply.hookSpecificOutput?.updatedToolOutput?.stdout ?? reply.reason;
}
