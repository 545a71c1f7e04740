// What is in the prompt box. The host stores it, so that it outlives the view and the window.

import type { Attachment, Draft, Image } from '../../../src/extension/chat/cards';
import type { ViewMessage } from '../../../src/extension/chat/protocol';
import { unique } from '../../../src/text/lists';
import { sentencesOf } from '../../../src/text/sentences';
import { post } from '../host';
import { createStore } from '../store';
import { type FoldedText, fold, unfold } from './folded-text';
import { remember } from './window-memory';

type BoxDraft = FoldedText & Omit<Draft, 'text'>;

export const PROMPT_ID = 'prompt';
const EMPTY: BoxDraft = { text: '', pastes: {}, pasted: [], attachments: [], images: [] };
/** Each save makes the editor copy all of the workspace's state, so it waits for a pause. */
const SAVE_DELAY_MS = 250;

const END_LENGTH = 8000;

export const draft = createStore(EMPTY);
let pendingSave: number | undefined;

function wholeDraft(): Draft {
  const { pasted, attachments, images } = draft.get();
  const text = unfold(draft.get());
  // The box remembers a paste that was deleted, since undo may bring it back, but it is not stored or sent.
  const ends = endsOf(text).join('\n');
  return { text, pasted: pasted?.filter((sentence) => ends.includes(sentence)), attachments, images };
}

/** Only the ends of a long prompt are read for constraints. */
function endsOf(text: string): string[] {
  return text.length > 2 * END_LENGTH ? [text.slice(0, END_LENGTH), text.slice(-END_LENGTH)] : [text];
}

function save(): void {
  window.clearTimeout(pendingSave);
  pendingSave = undefined;
  remember({ draft: wholeDraft() });
  post({ type: 'saveDraft', draft: wholeDraft() });
}

export function saveDraftNow(): void {
  if (pendingSave !== undefined) save();
}

export function changeDraft(change: Partial<BoxDraft>): void {
  draft.set({ ...draft.get(), ...change });
  window.clearTimeout(pendingSave);
  pendingSave = window.setTimeout(save, SAVE_DELAY_MS);
}

/** Nothing that is pasted sets or lifts a constraint. */
export function notePaste(text: string): void {
  changeDraft({ pasted: unique([...(draft.get().pasted ?? []), ...endsOf(text).flatMap(sentencesOf)]) });
}

/** Of words that were written elsewhere, all but the first line may have been pasted. */
export function notePastesOf({ text, pasted }: Pick<Draft, 'text' | 'pasted'>): void {
  notePaste(pasted?.join('\n') ?? text.replace(/^\s*.*/, ''));
}

export function loadDraft({ text, pasted, ...files }: Draft): void {
  const attached = { ...files, pasted: text === '' ? [] : pasted };
  draft.set(text === wholeDraft().text ? { ...draft.get(), ...attached } : { ...fold(text), ...attached });
}

/** Empties the box and returns what was in it. */
export function takeDraft(): Draft {
  const taken = wholeDraft();
  changeDraft(EMPTY);
  saveDraftNow();
  return taken;
}

export function attach(attachment: Attachment): void {
  const others = draft.get().attachments.filter(({ id, text }) => id !== attachment.id && text !== attachment.text);
  changeDraft({ attachments: [...others, attachment] });
}

export function addImage(image: Image): void {
  changeDraft({ images: [...draft.get().images.filter(({ path }) => path !== image.path), image] });
}

/** Puts a prompt in the box, after whatever is there. */
export function reuse({ text, pasted, attachments, images }: Draft): void {
  notePastesOf({ text, pasted });
  const typed = wholeDraft().text;
  changeDraft(fold(typed.trim() === '' || typed === text ? text : `${typed}\n\n${text}`));
  attachments.forEach(attach);
  images.forEach(addImage);
  focusPrompt();
}

export function focusPrompt(): void {
  const box = document.getElementById(PROMPT_ID);
  if (box) box.focus();
  else window.focus();
}

/** For a button that its own click removes: the keyboard would otherwise be left nowhere. */
export function postAndRefocus(message: ViewMessage): void {
  post(message);
  focusPrompt();
}
