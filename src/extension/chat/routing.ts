// Routes a prompt from the sidebar. A follow-up to a live agent does not wait for the small model.

import * as vscode from 'vscode';
import { routeAlongside, withLateReading } from '../../routing/alongside';
import { surveyAhead } from '../../routing/model/repository';
import { throughLiveAgent } from '../../routing/normalizer';
import { continuesWork, type RouteOptions } from '../../routing/route';
import { projectRules } from '../../session/constraints/project';
import { readSession } from '../../session/store';
import { decide, requestOf, sendAsTyped, withMemory } from '../../turn/plan';
import type { Routed, Routing } from '../../turn/queue/window';
import type { Turn } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
import type { Normalizers } from '../normalizers';
import { alwaysWaits, normalizerSettings, routingSettings, settingsSaved } from '../settings';
import { openFileTeller } from './box/attachments';
import { type EditorFolder, shortPath } from './editor-folder';

interface InEditor extends Routing {
  editorFolder: EditorFolder;
  normalizers: Normalizers;
}

export function prepareRouting({ workUri }: EditorFolder): void {
  if (workUri && normalizerSettings().name !== 'heuristic') void surveyAhead(workUri.fsPath, process.env);
}

export async function routeInEditor(typed: Turn, routing: InEditor): Promise<Routed> {
  const { editorFolder, normalizers, hurry, signal } = routing;
  const { uri, workUri } = editorFolder;
  const withOpenFile = openFileTeller();
  await settingsSaved();
  const [normalizer, files, turn] = await Promise.all([
    normalizers.current().then((chosen) => throughLiveAgent(chosen, routing.terminal)),
    editorFolder.files.index(),
    informed(typed, editorFolder),
  ]);
  const options: RouteOptions = { normalizer, folder: workUri?.fsPath ?? null, files, env: process.env, signal };

  const isFollowUp = routing.mayGoAtOnce && !turn.clarification && !alwaysWaits(uri) && continuesWork(turn.prompt);
  if (isFollowUp && normalizer.transport) {
    const { decision, later } = await routeAlongside(requestOf(turn), options);
    return { turn: withOpenFile({ ...turn, decision }), later };
  }
  const deciding = decide(turn, options);
  const decided = await Promise.race([deciding, hurry]);
  if (decided) return { turn: withOpenFile(decided) };
  const sent = sendAsTyped(turn, 'You sent it without waiting.');
  const later = deciding.then(
    ({ decision }) => withLateReading(sent.decision, decision),
    () => sent.decision,
  );
  return { turn: withOpenFile(sent), later };
}

async function informed(turn: Turn, editorFolder: EditorFolder): Promise<Turn> {
  const { uri, store, root } = editorFolder;
  const active = vscode.window.activeTextEditor?.document.uri;
  const project = await projectRules(store, root);
  const sent = openTurns(store).filter(({ id, sessionId }) => sessionId === turn.sessionId && id !== turn.id);
  return withMemory(turn, readSession(store, turn.sessionId), {
    ...routingSettings(uri),
    activeFile: active?.scheme === 'file' ? shortPath(editorFolder, active.fsPath) : null,
    underway: sent.flatMap(({ decision, run }) => (run?.counted ? [] : (decision?.spec.memory_record ?? []))),
    project: project.applying.map(({ text }) => text),
  });
}
