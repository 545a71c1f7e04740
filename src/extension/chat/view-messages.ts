// What each message from the chat view does.

import * as vscode from 'vscode';
import { currentId, makeCurrent, openCurrent, updateSession } from '../../session/store';
import { goBackTo } from '../../session/threads';
import type { TurnRef } from '../../turn/turn';
import { prepareSnapshots } from '../../turn/watch-files';
import { openChange, openFile, openLink, openOutput, openSettings } from '../commands/open';
import { openTelemetry } from '../commands/telemetry';
import { log } from '../log';
import { alwaysRollOver, changeSetting } from '../settings';
import { handleBoxRequest, sendFromBox } from './box/box';
import type { ActionId } from './cards';
import { allowRefused, changeConstraints } from './constraint-messages';
import { checkoutOf, mayRun } from './editor-folder';
import type { ViewMessage } from './protocol';
import { decide, openPlan } from './requests/decide';
import { prepareRouting } from './routing';
import type { Sidebar } from './sidebar';

export async function handleViewMessage(sidebar: Sidebar, message: ViewMessage): Promise<unknown> {
  const chat = await sidebar.current();
  const { editorFolder, prompts } = chat;
  const ref = (id: string): TurnRef => ({ sessionId: editorFolder.history.sessionId, id });
  switch (message.type) {
    case 'ready':
      editorFolder.history.steps.forgetAll();
      return sidebar.onReady();
    case 'send':
      return sendFromBox(sidebar, message);
    case 'saveDraft':
      if (message.draft.text && mayRun(editorFolder)) {
        void prepareSnapshots(checkoutOf(editorFolder));
        prepareRouting(editorFolder);
      }
      return sidebar.saveDraft(message.draft);
    case 'answer':
      return prompts.answer(ref(message.cardId), message.answer);
    case 'approve':
      return prompts.approve(ref(message.cardId), message.route, message.brief);
    case 'askAgent':
      return prompts.askAgent(ref(message.cardId));
    case 'cancel':
      return prompts.cancel(ref(message.cardId), message.brief);
    case 'withdraw': {
      const turn = await prompts.withdraw(ref(message.cardId));
      return turn && message.toBox && sidebar.post({ type: 'edit', card: editorFolder.history.turnCardOf(turn) });
    }
    case 'decide':
      return decide(chat, message);
    case 'editPlan':
      return openPlan(chat, message);
    case 'showEarlier':
      editorFolder.history.readEarlier();
      return sidebar.showCards();
    case 'sendNow':
      return prompts.sendNow(ref(message.cardId));
    case 'openFile':
      return openFile(editorFolder, message.path, message);
    case 'openOutput':
      return openOutput(editorFolder, message.id);
    case 'showSteps':
      return editorFolder.history.steps.show(message, message.count);
    case 'openDiff':
      return openChange(editorFolder, message.cardId, message.path);
    case 'undo':
      return (await import('../commands/undo')).undoFromCard(sidebar, editorFolder, message);
    case 'redo':
      return (await import('../commands/undo')).redo(editorFolder, { turnId: message.cardId });
    case 'openLink':
      return openLink(message.url);
    case 'copy':
      return vscode.env.clipboard.writeText(message.text);
    case 'action':
      return takeAction(sidebar, message.action, message.cardId);
    case 'findFiles':
      return sidebar.post({
        type: 'files',
        query: message.query,
        paths: await editorFolder.files.search(message.query),
      });
    case 'chooseAgent':
      return changeSetting('agent', message.agent);
    case 'alwaysRollOver':
      return alwaysRollOver(editorFolder.uri);
    case 'box':
      return handleBoxRequest(sidebar, message.request);
    case 'checks':
      return chat.checks.handle(message.request);
    case 'chooseFolder':
      return sidebar.chooseFolder(message.path);
    case 'showSession':
      return sidebar.showSession(message.id);
    case 'worktree':
      return (await import('../commands/worktrees')).handleWorktreeRequest(sidebar, message.request);
    case 'constraint':
      return changeConstraints(chat, message).finally(() => sidebar.refreshStatus());
    case 'allowOnce':
      return allowRefused(chat, message);
  }
}

async function takeAction(sidebar: Sidebar, action: ActionId, cardId: string | null): Promise<unknown> {
  const { editorFolder, prompts, dispatcher } = await sidebar.current();
  const { executeCommand } = vscode.commands;
  const { store, history } = editorFolder;
  const card = history.all().find(({ id }) => id === cardId);
  const isOffer = card?.kind === 'notice' && card.actions.some(({ id }) => id === 'dismiss');
  if (isOffer) await history.remove(card.id);
  switch (action) {
    case 'dismiss':
      if (!card) editorFolder.ignoredSession = currentId(store);
      return sidebar.refreshStatus();
    case 'retry':
      return card && prompts.retry(card);
    case 'planFirst':
      return card && prompts.planFirst(card);
    case 'continueElsewhere': {
      const agent = card?.kind === 'turn' && history.installed.find((other) => other !== card.agent);
      return agent && (await prompts.continueIn(agent, card)) && changeSetting('agent', agent);
    }
    case 'backToThread': {
      const from = card?.kind === 'turn' && card.rollover?.from;
      if (from) await updateSession(store, history.sessionId, (session) => goBackTo(session, from));
      return history.addNotice({ title: 'The next prompt goes to the earlier thread' });
    }
    case 'followCurrent':
      return editorFolder.moveTo(openCurrent(store));
    case 'makeCurrent':
      return makeCurrent(store, history.sessionId);
    case 'showTerminal':
      return dispatcher.showTerminal();
    case 'showLog':
      return log.show();
    case 'showTelemetry':
      return openTelemetry(sidebar, { turnId: cardId });
    case 'showUsage':
      return openTelemetry(sidebar, { scope: 'all' });
    case 'openHandoff':
      return openFile(editorFolder, 'handoff.md');
    case 'openFolder':
      return executeCommand('workbench.action.files.openFolder');
    case 'manageTrust':
      return executeCommand('workbench.trust.manage');
    case 'openSettings':
      return openSettings(`@ext:${sidebar.context.extension.id}`);
    case 'installAgent':
      return (await import('../commands/setup')).showHowToInstall(sidebar);
    case 'installHooksGlobally':
    case 'removeHooksGlobally':
    case 'approveHooks':
      return (await import('../commands/hooks')).HOOK_ACTIONS[action](sidebar);
    case 'setApiKey':
    case 'chooseSmallModel':
    case 'runDoctor':
    case 'setUp':
    case 'installHooks':
    case 'restartSession':
    case 'newSession':
    case 'sessionHistory':
      return executeCommand(`promptpilot.${action}`);
  }
}
