// What Enter and the buttons do with the draft, which depends on what the session is doing.

import type { Attachment, TurnCard } from '../../../src/extension/chat/cards';
import type { ChatStatus } from '../../../src/extension/chat/protocol';
import { needsOwnTurn } from '../../../src/text/mentions';
import { isSlashCommand } from '../../../src/text/slash-command';
import { post } from '../host';
import { chat, turnsOf } from '../store';
import { answerWith, optionFor } from '../turn/Question';
import { isOurs } from '../turn/wording';
import { box, changeBox, spendSelection } from './box';
import { draft, postAndRefocus, takeDraft } from './draft';
import { afterFiles } from './files';
import { remember, remembered, type Send } from './window-memory';

export type Way = 'send' | 'freshThread' | 'answer' | 'newPrompt' | 'queue' | 'steer';

const WITH_AGENT: TurnCard['phase'][] = ['queued', 'starting', 'running', 'waiting', 'verifying'];

/** Enter takes the first way, and Ctrl+Enter the last. */
export function waysFor(turns: TurnCard[], status: ChatStatus | null): [Way] | [Way, Way] {
  const { text } = draft.get();
  const isCommand = isSlashCommand(text);
  if (turns.at(-1)?.phase === 'asking' && !isCommand) return ['answer', 'newPrompt'];
  const isFree = !turns.some((turn) => isOurs(turn) && WITH_AGENT.includes(turn.phase));
  if (isFree) return status?.session.thread?.offer && !isCommand ? ['send', 'freshThread'] : ['send'];
  return !isCommand && canSteer(status) ? ['queue', 'steer'] : ['queue'];
}

function canSteer(status: ChatStatus | null): boolean {
  if (!status?.steers) return false;
  const { text, attachments, images } = draft.get();
  const texts = [text, ...[...attachments, ...offeredSelection()].map((attachment) => attachment.text)];
  return status.steers === 'anything' || !needsOwnTurn(texts.join('\n'), images);
}

/** The editor's selection, if it goes with the draft. A command would take it for its arguments. */
export function offeredSelection(): Attachment[] {
  const { selection, isSelectionSpent } = box.get();
  const { text, attachments } = draft.get();
  if (!selection || isSelectionSpent || isSlashCommand(text)) return [];
  return attachments.some((other) => other.id === selection.id || other.text === selection.text) ? [] : [selection];
}

export function send(way: Way, preview = false): void {
  afterFiles(() => {
    const { text, attachments, images } = draft.get();
    if (text.trim() === '') {
      if (images.length > 0) changeBox({ problems: ['Write what the agent should do with the image.'] });
      return;
    }
    const latest = turnsOf(chat.get().cards).at(-1);
    const option = way === 'answer' && optionFor(latest, text);
    if (latest && option && attachments.length + images.length === 0) {
      takeDraft();
      answerWith(latest, option);
      return;
    }
    const selection = offeredSelection();
    const taken = takeDraft();
    changeBox({ problems: [] });
    if (!isSlashCommand(text)) spendSelection();
    const message: Send = {
      type: 'send',
      id: crypto.randomUUID(),
      draft: { ...taken, attachments: [...taken.attachments, ...selection] },
      as: way === 'answer' ? 'answer' : way === 'steer' ? 'steering' : 'prompt',
      wants: { ...(preview && { review: true }), ...(way === 'freshThread' && { freshThread: true }) },
    };
    remember({ outbox: [...(remembered().outbox ?? []), message] });
    postAndRefocus(message);
  });
}

/** The host takes each once, so it does no harm if the one before the reload had it already. */
export function sendAgainWhatIsNotStored(): void {
  remembered().outbox?.forEach(post);
}

export function noteStored(sendId: string): void {
  remember({ outbox: remembered().outbox?.filter(({ id }) => id !== sendId) });
}

export function stopWaitingForSmallModel(turns: TurnCard[]): void {
  const routing = turns.findLast(({ phase }) => phase === 'routing');
  if (routing) post({ type: 'sendNow', cardId: routing.id });
}
