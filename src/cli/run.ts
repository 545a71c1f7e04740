// The end of `prpt <prompt>`: the agent's run, and the receipt.

import { untrustedSettings } from '../agents/claude/hooks/trust';
import { runHeadless } from '../agents/headless';
import type { InstalledAgent } from '../agents/turn';
import { refreshHookRuntime } from '../setup/hooks/launcher';
import type { Pilot } from '../turn/pilot';
import type { Plan } from '../turn/plan';
import { type Recorded, recordOwnTurn, summaryOf } from '../turn/record';
import { runTurn, type TurnResult } from '../turn/turn';
import type { Runner } from '../turn/work';
import { messageOf } from '../workspace/errors';
import { canAsk, confirm, EXIT, labelled, printJson, printText, progress, warn } from './output';
import { decisionJson } from './show-decision';
import type { TurnOptions } from './turn';
import { withNote } from './unfinished';
import { HOOK_RUNTIME, workingFolder } from './workspace';

export async function endWithoutAgent(pilot: Pilot, plan: Plan, text: string, { json }: TurnOptions): Promise<void> {
  const recorded = await recordOwnTurn(pilot, plan);
  if (json) printJson(resultJson(plan, recorded));
  else printText(text);
  for (const warning of recorded.warnings) warn(warning);
  if (plan.decision.route === 'clarify') progress('Run prpt again with the answer in the prompt, or add --auto.');
  else progress(labelled(recorded.receiptLines), 'dim');
}

/** Stands in for the trust dialog that Claude Code skips without a terminal. Where nobody can answer, it only warns. */
export async function mayStart(agent: InstalledAgent, { env }: Pilot, options: TurnOptions): Promise<boolean> {
  let files: string[];
  try {
    files = agent.id === 'claude' ? untrustedSettings(workingFolder(options), env) : [];
  } catch (error) {
    warn(`Cannot tell whether ${agent.name} trusts this folder: ${messageOf(error)}`);
    return true;
  }
  if (files.length === 0) return true;
  warn(
    `You have not trusted this folder in ${agent.name}, yet it will obey ${files.join(' and ')}, ` +
      'which can start programs and redirect your key. To trust the folder for good, start `claude` in it once.',
  );
  return !canAsk() || confirm('Run it anyway?');
}

export async function runAgent(
  pilot: Pilot,
  plan: Plan,
  agent: InstalledAgent,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<void> {
  const { env } = pilot;
  const { verify, verifyCommand: command = null, verifyRetries: retries, verifyTimeout: timeoutSeconds } = options;
  await refreshHookRuntime({ env, runtime: HOOK_RUNTIME }).catch((error: unknown) =>
    warn(`The installed hook could not be updated: ${messageOf(error)}`),
  );
  const runner: Runner = {
    agent,
    cwd: workingFolder(options),
    args: options.toolArg,
    verify: verify || command ? { command, retries, timeoutSeconds } : null,
    signal,
    launch(request) {
      progress(`Running ${agent.name}${request.resume ? ' in its earlier thread' : ''}…`, 'dim');
      return runHeadless(request, { env, signal, onProgress: (line) => progress(`  ${line}`, 'dim') });
    },
    onVerify: () => progress('Running the tests…', 'dim'),
  };
  const result = await withNote(pilot, summaryOf(plan), (noted) => runTurn(noted, plan, options.memory, runner));

  const { outcome, turn, brokenConstraints } = result;
  const { lastMessage, error } = outcome;
  if (options.json)
    printJson({ ...resultJson(plan, result), lastMessage, error, brokenConstraints, notes: turn.notes });
  else if (lastMessage) printText(lastMessage);
  showFindings(result);
  progress(labelled(result.receiptLines), 'dim');
  if (outcome.status !== 'finished' || result.verify?.status === 'failed') process.exitCode = EXIT.failed;
}

function showFindings({ outcome, turn, warnings, brokenConstraints }: TurnResult): void {
  for (const text of turn.retired)
    warn(`This prompt retired the standing constraint "${text}". Repeat it to bring it back.`);
  for (const text of [...turn.notes, ...warnings]) warn(text);
  for (const { constraint, file } of brokenConstraints) warn(`${file} changed under "${constraint}".`);
  if (outcome.denied) {
    const flags = outcome.denied.allowWith.map((arg) => `--tool-arg=${arg}`).join(' ');
    warn(`The agent was denied ${outcome.denied.what}. To allow that, add: ${flags}`);
  }
  if (outcome.status === 'failed') progress(outcome.error ?? 'The agent failed.', 'red');
  if (outcome.status === 'interrupted') warn('Interrupted.');
}

function resultJson(plan: Plan, { event, receipt, warnings }: Recorded): object {
  const { status, agent, filesChanged, verify, context } = event;
  const agentUsage = receipt.agent?.usage ?? null;
  const ofAgent = { lastMessage: null, error: null, brokenConstraints: [], notes: [] };
  return {
    ...decisionJson(plan, context),
    status,
    agent,
    filesChanged,
    agentUsage,
    verify,
    receipt,
    warnings,
    ...ofAgent,
  };
}
