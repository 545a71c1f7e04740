import { type KeyboardEvent, useRef } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { changeDraft, notePastesOf } from './draft';
import { fold } from './folded-text';

/**
 * Up and Down walk through earlier prompts. They start only from an empty box and stop at the first edit, so they
 * never replace typed text. The returned function says whether it used the key.
 */
export function useRecall(turns: TurnCard[]): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const recalled = useRef({ index: -1, text: '' });
  return ({ key, shiftKey, altKey, ctrlKey, metaKey, currentTarget: { value, selectionStart } }) => {
    if ((key !== 'ArrowUp' && key !== 'ArrowDown') || shiftKey || altKey || ctrlKey || metaKey) return false;
    if (value === '') recalled.current = { index: -1, text: '' };
    const isUp = key === 'ArrowUp';
    const isAtEdge = selectionStart === value.length || (isUp && selectionStart === 0);
    if (value !== recalled.current.text || !isAtEdge) return false;

    const index = recalled.current.index + (isUp ? 1 : -1);
    const prompt = index === -1 ? '' : [...new Set(turns.map((turn) => turn.prompt).reverse())][index];
    if (prompt === undefined) return false;
    const folded = fold(prompt.replaceAll('\r\n', '\n'));
    recalled.current = { index, text: folded.text };
    changeDraft({ ...folded, pasted: [] });
    notePastesOf({ text: prompt, pasted: turns.findLast((turn) => turn.prompt === prompt)?.pasted });
    return true;
  };
}
