import { missingAgentMessage } from '../agents/choice';
import { AGENT_NAMES, findAgents } from '../agents/installed';
import { AgentId } from '../agents/turn';
import type { Check } from '../setup/doctor/check';
import { runDoctor } from '../setup/doctor/doctor';
import { approveHooks, type HookResult, installHooks, removeHooks, WHAT_HOOKS_DO } from '../setup/hooks/install';
import { projectRoot } from '../workspace/state-folder';
import { type NormalizerOptions, normalizerFor } from './normalizer';
import { canAsk, confirm, EXIT, paint, print, printable, printJson, printText, progress } from './output';
import { chosenAgent, type FolderOptions, HOOK_RUNTIME, type ToolOptions, workingFolder } from './workspace';

type HookOptions = FolderOptions & ToolOptions & { global?: boolean; approve?: boolean };

const { env } = process;
const MARKS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

export async function installHook(options: HookOptions): Promise<void> {
  const chosen = chosenAgent(options);
  const agents = chosen ? [chosen] : (await findAgents(env)).map(({ id }) => id);
  if (agents.length === 0) throw new Error(`${missingAgentMessage(null)} Or name the agent with --tool.`);
  await install(agents, options);
}

export async function uninstallHook(options: HookOptions): Promise<void> {
  const chosen = chosenAgent(options);
  const agents = chosen ? [chosen] : AgentId.options;
  showResults(await removeHooks({ folder: rootOf(options), agents, global: options.global ?? false, env }));
}

export async function doctor(options: NormalizerOptions & { json?: boolean }): Promise<void> {
  const checks = await runChecks(options);
  if (options.json) printJson({ checks });
  else checks.forEach(showCheck);
  process.exitCode = exitCodeOf(checks);
}

export async function setup(options: NormalizerOptions & { yes?: boolean }): Promise<void> {
  const checks = await runChecks(options);
  let fixed = false;
  for (const check of checks) {
    showCheck(check);
    if (check.action?.kind !== 'install-hooks') continue;
    if (options.yes || (canAsk() && (await confirm(`${WHAT_HOOKS_DO}\nInstall them now?`)))) {
      await install(check.action.agents, { ...options, global: check.action.global });
      fixed = true;
    } else if (!canAsk()) progress('Add --yes to have this done for you.', 'dim');
  }
  const now = fixed ? await runChecks(options) : checks;
  for (const { action } of now) {
    // --yes does not cover this, because it takes the place of the agent's own review.
    if (action?.kind !== 'approve-hooks' || options.yes || !canAsk()) continue;
    if (await confirm(`Approve PromptPilot's hooks in ${AGENT_NAMES[action.agent]}?`))
      await approveHooks(action.agent, rootOf(options), env);
  }
  const failed = now.filter(({ status }) => status === 'failed').map(({ name }) => name);
  print(
    failed.length > 0 ? `Still to fix: ${failed.join(', ')}.` : 'Ready. Try: prpt "Explain how this project is tested"',
  );
  process.exitCode = exitCodeOf(now);
}

async function install(agents: AgentId[], options: HookOptions): Promise<void> {
  const { global = false, approve = false } = options;
  const results = await installHooks({ folder: rootOf(options), agents, global, approve, env, runtime: HOOK_RUNTIME });
  showResults(results);
  if (results.some(({ outcome }) => outcome === 'installed')) print(`${WHAT_HOOKS_DO} Restart an agent that is open.`);
}

async function runChecks(options: NormalizerOptions): Promise<Check[]> {
  const normalizer = await normalizerFor(options);
  const agent = chosenAgent(options);
  return runDoctor({ folder: rootOf(options), env, normalizer, normalizerSetting: options.normalizer, agent });
}

function showCheck({ name, status, detail, fix }: Check): void {
  print(`${paint(MARKS[status], status.padEnd(8), process.stdout)}${printable(`${name}: ${detail}`)}`);
  if (fix) print(`        Fix: ${printable(fix)}`);
}

function showResults(results: HookResult[]): void {
  for (const { outcome, message, nextStep } of results) {
    const text = nextStep ? `${message} ${nextStep}` : message;
    if (outcome === 'refused') {
      progress(text, 'red');
      process.exitCode = EXIT.failed;
    } else printText(text);
  }
}

function exitCodeOf(checks: Check[]): number {
  return checks.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.done;
}

function rootOf(options: FolderOptions): string {
  return projectRoot(workingFolder(options), env);
}
