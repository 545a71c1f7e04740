import * as vscode from 'vscode';
import { DRIVERS } from '../../agents/drivers';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import {
  approveHooks,
  type HookResult,
  installHooks,
  removeHooks,
  setUpTerms,
  WHAT_HOOKS_DO,
} from '../../setup/hooks/install';
import { ROUTING_OFFER } from '../../setup/hooks/routing';
import { hookState } from '../../setup/hooks/state';
import { forCard } from '../../setup/wording';
import { isRunning } from '../../turn/turn';
import type { ActionId } from '../chat/cards';
import { openedFolder, requireAgent } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { actions } from '../problems';
import { routesInAgent } from '../settings';
import { hookRuntime } from '../upkeep';

interface Report {
  tone: 'info' | 'warning' | 'error';
  title: string;
  lines: string[];
  details?: string[];
  buttons: ActionId[];
}

const APPROVAL = "skips new hooks until you approve them. The button approves PromptPilot's and no others.";
const RESTART = 'An agent that is already open needs a restart.';

/** The buttons that are no command of their own. */
export const HOOK_ACTIONS = {
  installHooksGlobally: (sidebar: Sidebar) => installHooksHere(sidebar, true),
  removeHooksGlobally: (sidebar: Sidebar) => removeHooksHere(sidebar, true),
  approveHooks: approveHooksHere,
};

export async function setUpHere(sidebar: Sidebar): Promise<void> {
  openedFolder((await sidebar.current()).editorFolder);
  await requireAgent(null);
  const detail = setUpTerms((await findAgents(process.env)).map(({ id }) => id));
  const places = ['This Project', 'All Projects'];
  const place = await vscode.window.showInformationMessage('Set up PromptPilot?', { modal: true, detail }, ...places);
  if (place) await installHooksHere(sidebar, place === 'All Projects', true);
}

export async function installHooksHere(sidebar: Sidebar, global = false, approve = false): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const { folder, env } = openedFolder(editorFolder);
  const own = await requireAgent().catch(() => requireAgent(null));
  const agents = (await findAgents(env)).map(({ id }) => id);
  const results = await installHooks({ folder, agents, global, approve, env, runtime: hookRuntime(sidebar.context) });
  const waiting = results.filter(({ state }) => state !== 'active');
  const names = waiting.map(({ agent }) => AGENT_NAMES[agent]).join(' and ');
  const isOwnWaiting = waiting.some(({ agent }) => agent === own.id);
  const done = `Hooks are installed${waiting.length > 0 ? ` in ${own.name}` : ''}${global ? ' for all projects' : ''}`;
  const buttons: ActionId[] = waiting.some(({ state }) => state === 'unapproved') ? ['approveHooks'] : [];
  await show(sidebar, results, {
    tone: isOwnWaiting ? 'warning' : 'info',
    title: isOwnWaiting ? `${names} will not run the hooks yet` : done,
    lines: [
      ...waiting.map(({ agent, state, nextStep }) =>
        state === 'unapproved' ? `${AGENT_NAMES[agent]} ${APPROVAL}` : (nextStep ?? ''),
      ),
      // Set Up has just said this, in its question.
      ...(approve ? [] : [WHAT_HOOKS_DO]),
      ...(routesInAgent() ? [] : [`${ROUTING_OFFER} For that, turn on promptpilot.routing.inAgent.`]),
    ],
    details: [RESTART],
    buttons: global ? buttons : [...buttons, 'installHooksGlobally'],
  });
}

export async function removeHooksHere(sidebar: Sidebar, global = false): Promise<void> {
  const { folder, env } = openedFolder((await sidebar.current()).editorFolder);
  const results = await removeHooks({ folder, agents: AgentId.options, global, env });
  const remains = results.some(({ state }) => state === 'active');
  const done = results.some(({ outcome }) => outcome === 'removed') ? 'Hooks are removed' : 'No hooks were installed';
  await show(sidebar, results, {
    tone: remains ? 'warning' : 'info',
    title: remains ? `The hooks for ${global ? 'this project' : 'all projects'} still run here` : done,
    lines: [],
    buttons: remains && !global ? ['removeHooksGlobally'] : [],
  });
}

async function approveHooksHere(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const { folder, env } = openedFolder(chat.editorFolder);
  for (const { id, name } of (await findAgents(env)).filter((agent) => DRIVERS[agent.id].hooks.approval)) {
    await approveHooks(id, folder, env);
    const { advice } = await hookState(id, folder, env);
    // It holds the prompt at its own dialog about the hooks, which does not notice the approval.
    const held = chat.editorFolder.history
      .turns()
      .find((turn) => turn.agent === id && isRunning(turn) && !turn.run?.isTaken);
    await show(sidebar, [], {
      tone: advice ? 'warning' : 'info',
      title: advice ? `${name} will not run the hooks yet` : `${name} runs the hooks`,
      lines: advice ? [advice] : held ? [] : [RESTART],
      buttons: [],
    });
    if (held && !advice) await chat.prompts.relaunch(held);
  }
}

async function show(sidebar: Sidebar, results: HookResult[], report: Report): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const { folder, env } = openedFolder(editorFolder);
  const refusals = results.filter(({ outcome }) => outcome === 'refused').map(({ message }) => message);
  const { tone, title, lines, buttons }: Report =
    refusals.length > 0
      ? { tone: 'error', title: 'A hook could not be changed', lines: refusals, buttons: ['runDoctor'] }
      : report;
  const shorten = (text: string): string => forCard(text, folder, env);
  const details = [...results.map(({ message }) => message), ...(report.details ?? [])];
  editorFolder.history.withdrawAdvice();
  editorFolder.history.addNotice({
    topic: 'hooks',
    tone,
    title,
    lines: lines.map(shorten),
    sections: details.length > 0 ? [{ title: 'Details', items: details.map(shorten) }] : [],
    actions: actions(...buttons),
  });
  sidebar.refreshStatus();
  await sidebar.reveal();
}
