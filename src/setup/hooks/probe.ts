// Runs the installed hooks the way an agent would, on a sample, in a scratch home so that no log sees it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import type { HookEntry } from '../../agents/hooks/runtime';
import type { HookSetup } from '../../agents/hooks/setup';
import { noticedOutputs } from '../../compress/notice';
import { faultsSince } from '../../telemetry/log/faults';
import { savedOutputPaths } from '../../telemetry/log/saved-output';
import { inScratchFolder, runProgram } from '../../workspace/run-program';
import { type Environment, stateFolder } from '../../workspace/state-folder';
import type { HookFile } from './file';

type Sample = HookSetup['sample'];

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

/** What is wrong, or null if each event's hook answered, and the sample was shortened and its original saved. */
export async function probeHooks({ agent, entries }: HookFile, env: Environment): Promise<string | null> {
  const { sample } = DRIVERS[agent].hooks;
  const problems = await Promise.all(
    entries.map(async (entry) => {
      const problem = await (entry.role === 'compress' && entry.event === 'PostToolUse'
        ? probeCompression(sample, entry, env)
        : probeEvent(sample, entry, env));
      return problem && `on ${entry.event} ${problem}`;
    }),
  );
  return problems.find(Boolean) ?? null;
}

function probeEvent(sample: Sample, entry: HookEntry, env: Environment): Promise<string | null> {
  return inScratchFolder(env, async (scratch) => {
    const scratchEnv = { ...envIn(scratch, sample, env), PROMPTPILOT_PROBE: '1' };
    const stdout = await runEntry(entry, { hook_event_name: entry.event }, scratch, scratchEnv);
    // The hook that sets the exit trap has no reply, so only a fault can be seen.
    if (entry.role === 'compress') return faultIn(scratch, scratchEnv);
    return stdout === JSON.stringify({ probe: entry.event }) ? null : 'it gave no reply';
  });
}

function probeCompression(sample: Sample, entry: HookEntry, env: Environment): Promise<string | null> {
  return inScratchFolder(env, async (scratch) => {
    const payload = {
      hook_event_name: 'PostToolUse',
      session_id: 'doctor',
      cwd: scratch,
      tool_name: 'Bash',
      tool_use_id: 'sample',
      tool_input: { command: 'pytest -v' },
      ...(await sample.event('sample', SAMPLE, scratch)),
    };
    const scratchEnv = envIn(scratch, sample, env);
    const stdout = await runEntry(entry, payload, scratch, scratchEnv);
    const state = stateFolder(scratch, scratchEnv);
    const [id] = noticedOutputs(stdout);
    if (!stdout) return faultIn(scratch, scratchEnv) ?? 'it gave no reply';
    if (!id || !stdout.startsWith('{') || !sample.replacementIn(stdout)?.includes(TOTALS))
      return 'its reply is not one that the agent would use';
    return (await readFile(savedOutputPaths(state, id).raw, 'utf8')) === SAMPLE ? null : 'it did not save the original';
  });
}

function envIn(scratch: string, sample: Sample, env: Environment): Environment {
  return {
    ...env,
    PROMPTPILOT_HOME: join(scratch, 'home'),
    PROMPTPILOT_COMPRESS_DISABLE: '',
    PROMPTPILOT_RESIDENT_DISABLE: '1',
    ...sample.env(scratch),
  };
}

async function runEntry({ handler }: HookEntry, payload: object, cwd: string, env: Environment): Promise<string> {
  const options = { cwd, env, input: JSON.stringify(payload), signal: AbortSignal.timeout(TIMEOUT_MS) };
  return (await runProgram(handler.command, [], { ...options, shell: true })).stdout;
}

function faultIn(scratch: string, env: Environment): string | null {
  return faultsSince(stateFolder(scratch, env), new Date(0))[0]?.message ?? null;
}
