import { agentToRun, missingAgentMessage } from '../../agents/choice';
import { AgentId, type InstalledAgent } from '../../agents/turn';
import { updateTurn } from '../../turn/turn-store';
import { type EditorFolder, RESTRICTED } from './editor-folder';

/** For a folder that is trusted now. Takes away what the cards say of that, and of agents that are installed since. */
export async function withdrawObstacles({ history, store }: EditorFolder, installed: InstalledAgent[]): Promise<void> {
  const found = [null, ...AgentId.options].filter((id) => agentToRun(installed, id));
  const untrue = [RESTRICTED, ...found.map((id) => missingAgentMessage(id))];
  history.installed = installed.map(({ id }) => id);
  for (const entry of history.all()) {
    if (entry.kind === 'notice' && untrue.includes(entry.title)) await history.remove(entry.id);
    if (entry.kind !== 'turn' || entry.phase !== 'unsent' || !untrue.includes(entry.error ?? '')) continue;
    history.showObstacle(entry.id, null);
    await updateTurn(store, entry, () => ({ error: null }));
  }
}
