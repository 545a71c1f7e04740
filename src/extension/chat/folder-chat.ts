import * as vscode from 'vscode';
import type { InstalledAgent } from '../../agents/turn';
import { logError } from '../log';
import type { Normalizers } from '../normalizers';
import { actions } from '../problems';
import { AgentRuns } from './agent-runs';
import { openPlace, type Place, type PlaceListener, pilotOf } from './place';
import { Prompts } from './prompts';
import { recoverTurns } from './recovery';

/** Everything that belongs to one workspace folder. A multi-root workspace has one for each. */
export interface FolderChat extends vscode.Disposable {
  place: Place;
  prompts: Prompts;
  runs: AgentRuns;
}

export async function openFolderChat(
  context: vscode.ExtensionContext,
  folder: vscode.Uri | undefined,
  normalizers: Normalizers,
  listener: PlaceListener & { onAgentState(): void },
): Promise<FolderChat> {
  const place = await openPlace(context, folder, listener);
  const runs = new AgentRuns(place, {
    onAgentState: listener.onAgentState,
    onLaunch: (agent) => offerHooks(context.workspaceState, place, agent).catch(logError),
  });
  const parts = vscode.Disposable.from(recoverTurns(place.history, runs), runs, place);
  return { place, runs, prompts: new Prompts(place, runs, normalizers), dispose: () => parts.dispose() };
}

/** Once per folder, and only after a prompt is on its way. */
async function offerHooks(state: vscode.Memento, place: Place, agent: InstalledAgent): Promise<void> {
  const key = place.keyOf('hooksOffered');
  if (state.get(key)) return;
  await state.update(key, true);
  const { hooksInstalled } = await import('../../setup/hooks/install');
  const { folder, env, settings } = pilotOf(place);
  if (!settings.compression || (await hooksInstalled({ folder, agents: [agent.id], env }))) return;
  place.history.addNotice({
    title: 'Shorten noisy shell output?',
    lines: [
      `A hook can trim test, build and search output before ${agent.name} reads it. The original is always saved.`,
    ],
    actions: actions('installHooks', 'dismiss'),
  });
}
