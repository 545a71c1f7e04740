// What is in the prompt box, kept in workspace state.
import type { Memento } from 'vscode';
import * as z from 'zod';
import { Draft } from '../cards';
import type { EditorFolder } from '../editor-folder';

const EMPTY: Draft = { text: '', attachments: [], images: [] };
const Saved = Draft.extend({ savedAt: z.number().optional() });

export async function saveDraft(state: Memento, { keyOf }: EditorFolder, draft: Draft): Promise<void> {
  await state.update(keyOf('draft'), { v: 1, ...draft, savedAt: Date.now() });
}

/** The editor writes its state late, so after a reload it may still hold a draft that has been sent. */
export function loadDraft(state: Memento, { keyOf, history }: EditorFolder): Draft {
  const { savedAt = Number.POSITIVE_INFINITY, ...draft } = Saved.catch(EMPTY).parse(state.get(keyOf('draft')));
  const wasSent = history
    .turns()
    .some(
      ({ source, createdAt, prompt }) => source === 'editor' && createdAt >= savedAt && prompt.startsWith(draft.text),
    );
  return wasSent ? EMPTY : draft;
}
