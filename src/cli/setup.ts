import { missingAgentMessage } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { AgentId } from '../agents/turn';
import type { Check } from '../setup/doctor/check';
import { runDoctor } from '../setup/doctor/doctor';
import { checkHook } from '../setup/doctor/hooks';
import {
  type HookResult,
  installHooks,
  removeHooks,
  setUpTerms,
  WHAT_HOOKS_DO,
  WHAT_IS_RECORDED,
} from '../setup/hooks/install';
import { ROUTING_OFFER, routeInAgent } from '../setup/hooks/routing';
import { inspectHooks } from '../setup/hooks/state';
import { projectRoot } from '../workspace/state-folder';
import { type NormalizerOptions, normalizerFor } from './normalizer';
import { canAsk, confirm, EXIT, paint, print, printable, printJson, printText, progress } from './output';
import { chosenAgent, type FolderOptions, HOOK_RUNTIME, type ToolOptions, workingFolder } from './workspace';

type HookOptions = FolderOptions & ToolOptions & { global?: boolean; approve?: boolean; route?: boolean };

const { env } = process;
const HOW_TO_ROUTE = `${ROUTING_OFFER} For that, run: prpt install-hook --route`;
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

export async function setup(options: HookOptions & NormalizerOptions & { yes?: boolean }): Promise<void> {
  const folder = rootOf(options);
  const lacking = await lackingHooks(folder, options.global ?? false);
  const question = `${setUpTerms(lacking.map(({ id }) => id))}\nSet up ${options.global ? 'all projects' : folder}?`;
  if (lacking.length > 0 && (options.yes || (canAsk() && (await confirm(question))))) {
    // --yes does not cover the approval, because that takes the place of the agent's own review.
    const approve = !options.yes;
    if (options.yes) print(WHAT_IS_RECORDED);
    for (const { id, global } of lacking)
      showResults(await installHooks({ folder, agents: [id], global, approve, env, runtime: HOOK_RUNTIME }));
    print(`Restart an agent that is open.\n${HOW_TO_ROUTE}`);
  } else if (lacking.length > 0 && !canAsk()) progress('Add --yes to have the hooks installed.', 'dim');
  const checks = await runChecks(options);
  checks.forEach(showCheck);
  const failed = checks.filter(({ status }) => status === 'failed').map(({ name }) => name);
  print(
    failed.length > 0
      ? `Still to fix: ${failed.join(', ')}.`
      : 'No check failed. Try: prpt "Explain how this project is tested"',
  );
  process.exitCode ||= exitCodeOf(checks);
}

/** The agents whose hooks an install or an approval would mend, each with where its hooks belong. */
async function lackingHooks(folder: string, forAll: boolean): Promise<{ id: AgentId; global: boolean }[]> {
  const lacking = (await findAgents(env)).map(async (agent) => {
    if (forAll) return [{ id: agent.id, global: true }];
    // The doctor, which runs next, reports a check that breaks.
    if (!(await checkHook(agent, folder, env).catch(() => null))?.action) return [];
    return [{ id: agent.id, global: (await inspectHooks(agent.id, folder, env)).file?.scope === 'global' }];
  });
  return (await Promise.all(lacking)).flat();
}

async function install(agents: AgentId[], options: HookOptions): Promise<void> {
  const { global = false, approve = false } = options;
  const results = await installHooks({ folder: rootOf(options), agents, global, approve, env, runtime: HOOK_RUNTIME });
  showResults(results);
  const isNew = results.some(({ outcome }) => outcome === 'installed');
  if (isNew) print(`${WHAT_HOOKS_DO} Restart an agent that is open.`);
  if (options.route) {
    await routeInAgent({ folder: rootOf(options), global, env }, true);
    print('The small model now also reads the prompts that you type in the agent.');
  } else if (isNew) print(HOW_TO_ROUTE);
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
