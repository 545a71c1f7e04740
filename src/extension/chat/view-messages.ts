// What each message from the chat view does.
import * as vscode from 'vscode';
import { addConstraint, dropConstraint, editConstraint, restoreConstraint } from '../../session/constraints';
import { openChange, openFile, openLink, openSettings } from '../commands/open';
import { openTelemetry } from '../commands/telemetry';
import { log } from '../log';
import { changeSetting } from '../settings';
import type { ActionId } from './cards';
import type { ViewMessage } from './protocol';
import type { Sidebar } from './sidebar';

export async function handleViewMessage(sidebar: Sidebar, message: ViewMessage): Promise<unknown> {
  const { place, prompts, runs } = await sidebar.current();
  switch (message.type) {
    case 'ready':
      return sidebar.onReady();
    case 'send':
      return prompts.send(message.draft, message.preview);
    case 'saveDraft':
      return sidebar.saveDraft(message.draft);
    case 'answer':
      return prompts.answer(message.cardId, message.answer);
    case 'approve':
      return prompts.approve(message);
    case 'askAgent':
      return prompts.askAgent(message.cardId);
    case 'cancel':
      return prompts.cancel(message.cardId);
    case 'sendNow':
      return runs.sendNow(message.cardId);
    case 'openFile':
      return openFile(place, message.path);
    case 'openDiff':
      return openChange(place, message.cardId, message.path);
    case 'openLink':
      return openLink(message.url);
    case 'copy':
      return vscode.env.clipboard.writeText(message.text);
    case 'action':
      return takeAction(sidebar, message.action, message.cardId);
    case 'findFiles':
      return sidebar.post({ type: 'files', query: message.query, paths: await place.files.search(message.query) });
    case 'chooseAgent':
      return changeSetting('agent', message.agent);
    case 'chooseNormalizer':
      return changeSetting('normalizer', message.normalizer);
    case 'chooseFolder':
      return sidebar.chooseFolder(message.path);
    case 'addConstraint':
      return place.store.update((session) => addConstraint(session, message.text));
    case 'editConstraint':
      return place.store.update((session) => editConstraint(session, message.id, message.text));
    case 'dropConstraint':
      return place.store.update((session) => dropConstraint(session, message.id));
    case 'restoreConstraint':
      return place.store.update((session) => restoreConstraint(session, message.id));
  }
}

async function takeAction(sidebar: Sidebar, action: ActionId, cardId: string | null): Promise<unknown> {
  const { place, prompts, runs } = await sidebar.current();
  const { executeCommand } = vscode.commands;
  const card = place.history.cards().find(({ id }) => id === cardId);
  const isOffer = card?.kind === 'notice' && card.actions.some(({ id }) => id === 'dismiss');
  if (isOffer) place.history.remove(card.id);
  switch (action) {
    case 'dismiss':
      return undefined;
    case 'retry':
      return cardId && prompts.retry(cardId);
    case 'showTerminal':
      return runs.showTerminal();
    case 'showLog':
      return log.show();
    case 'showTelemetry':
      return openTelemetry(sidebar, cardId);
    case 'openHandoff':
      return openFile(place, 'handoff.md');
    case 'openFolder':
      return executeCommand('workbench.action.files.openFolder');
    case 'manageTrust':
      return executeCommand('workbench.trust.manage');
    case 'initGit':
      return executeCommand('git.init');
    case 'openSettings':
      return openSettings(`@ext:${sidebar.context.extension.id}`);
    case 'installAgent':
      return (await import('../commands/setup')).showHowToInstall(sidebar);
    case 'installHooksGlobally':
    case 'removeHooksGlobally':
    case 'approveHooks':
      return (await import('../commands/hooks')).HOOK_ACTIONS[action](sidebar);
    case 'setApiKey':
    case 'runDoctor':
    case 'installHooks':
    case 'restartSession':
    case 'newSession':
      return executeCommand(`promptpilot.${action}`);
  }
}
