import { post } from './host';
import { chat, turnsOf } from './store';
import { answerWith, optionFor } from './turn/Question';

/** Keys that work anywhere in the view: Esc cancels routing or leaves a question, and a number picks an answer. */
export function handleShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const turns = turnsOf(chat.get().cards);

  const latest = turns.at(-1);
  const held = latest?.phase === 'asking' ? latest : turns.findLast(({ phase }) => phase === 'routing');
  if (event.key === 'Escape' && held) post({ type: 'cancel', cardId: held.id });

  const option = optionFor(latest, event.key);
  const isTyping = event.target instanceof Element && event.target.matches('textarea, input, select');
  if (latest && option && !isTyping) {
    event.preventDefault();
    answerWith(latest, option);
  }
}
