import * as vscode from 'vscode';
import { logError } from '../log';
import type { Normalizers } from '../normalizers';
import { AgentRuns } from './agent-runs';
import { openPlace, type Place, type PlaceListener } from './place';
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
    onLaunch: (agent) =>
      import('../commands/hooks')
        .then(({ offerHooks }) => offerHooks(context.workspaceState, place, agent))
        .catch(logError),
  });
  const parts = vscode.Disposable.from(recoverTurns(place.history, runs), runs, place);
  return { place, runs, prompts: new Prompts(place, runs, normalizers), dispose: () => parts.dispose() };
}
