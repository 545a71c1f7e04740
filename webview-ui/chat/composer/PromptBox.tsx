import { type ClipboardEvent, type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { focusRequest } from '../request/Request';
import { optionFor } from '../turn/Question';
import { COMPLETIONS_ID, Completions, completionId, useCompletion } from './Completions';
import { changeDraft, draft, notePaste, PROMPT_ID } from './draft';
import { addFiles } from './files';
import { FOLD_CHARACTERS, markerBeside, markerFor, withWholeMarkers } from './folded-text';
import { isComposing, isEnter } from './keys';
import { useRecall } from './recall';
import { send, stopWaitingForSmallModel, type Way } from './sending';

/** A number picks an option after this pause, so that an answer such as "3 retries" can still be typed. */
const NUMBER_KEY_PAUSE_MS = 700;

/** The one way to change a text box that keeps its undo history. */
const insertAtCaret = (text: string): boolean => document.execCommand('insertText', false, text);

/** The key then deletes the whole marker, and undo brings it back. */
function selectMarker(box: HTMLTextAreaElement, isBackward: boolean): void {
  const marker = box.selectionStart === box.selectionEnd && markerBeside(draft.get(), box.selectionEnd, isBackward);
  if (marker) box.setSelectionRange(...marker);
}

function placeholderFor(turns: TurnCard[]): string {
  const latest = turns.at(-1);
  if (latest?.request || turns.some(({ phase }) => phase === 'waiting')) return "Shift+Tab goes to the agent's request";
  if (latest?.phase === 'routing') return 'Enter again sends it without waiting';
  if (latest?.phase !== 'asking') return `${latest ? 'Follow up' : 'Describe a task'}, @ for files, / for commands`;
  return latest.decision?.options.length ? 'Press a number or type an answer' : 'Type an answer';
}

export function PromptBox({ turns, ways }: { turns: TurnCard[]; ways: [Way] | [Way, Way] }): ReactElement {
  const { text } = draft.use();
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number | null>(null);
  const numberKeyTimer = useRef<number>(undefined);
  const latest = turns.at(-1);
  const recall = useRecall(turns);
  const completion = useCompletion(text, caret, (start, by) => {
    box.current?.setSelectionRange(start, caret);
    insertAtCaret(by);
  });
  const isCompleting = completion.items.length > 0;

  useEffect(() => {
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
    // A view that is restored in the background must not take the keyboard from the editor.
    if (document.hasFocus()) box.current?.focus();
  }, []);

  function handleKey(event: KeyboardEvent<HTMLTextAreaElement>): void {
    window.clearTimeout(numberKeyTimer.current);
    if (isComposing(event)) return;
    if (event.key === 'Backspace' || event.key === 'Delete')
      selectMarker(event.currentTarget, event.key === 'Backspace');
    if (completion.handleKey(event) || recall(event)) event.preventDefault();
    else if (event.key === 'Tab' && event.shiftKey && focusRequest()) event.preventDefault();
    else if (isEnter(event)) {
      event.preventDefault();
      const [way, otherWay = way] = ways;
      if (text.trim() === '' && !event.repeat) stopWaitingForSmallModel(turns);
      send(event.ctrlKey || event.metaKey ? otherWay : way, event.altKey);
    } else if (text === '' && optionFor(latest, event.key)) {
      numberKeyTimer.current = window.setTimeout(
        () => draft.get().text === event.key && send('answer'),
        NUMBER_KEY_PAUSE_MS,
      );
    }
  }

  function handlePaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text/plain').replaceAll('\r\n', '\n');
    const files = [...event.clipboardData.files];
    // Copied cells and slides come as text and as a picture of it. A copied file comes with its name as text.
    if (files.length > 0 && (pasted.trim() === '' || files.some(({ name }) => pasted.includes(name)))) {
      event.preventDefault();
      addFiles(files);
      return;
    }
    notePaste(pasted);
    if (pasted.length <= FOLD_CHARACTERS) return;
    event.preventDefault();
    const marker = markerFor(pasted, draft.get());
    changeDraft({ pastes: { ...draft.get().pastes, [marker]: pasted } });
    insertAtCaret(marker);
  }

  return (
    <>
      <Completions {...completion} />
      <textarea
        ref={box}
        id={PROMPT_ID}
        aria-label="Prompt"
        aria-autocomplete="list"
        aria-controls={isCompleting ? COMPLETIONS_ID : undefined}
        aria-activedescendant={isCompleting ? completionId(completion.active) : undefined}
        placeholder={placeholderFor(turns)}
        rows={Math.max(2, text.split('\n', 12).length)}
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          const mended = withWholeMarkers(draft.get(), target.value);
          if (mended) {
            target.value = mended.text;
            target.setSelectionRange(mended.caret, mended.caret);
          }
          changeDraft({ text: target.value });
          setCaret(target.selectionEnd);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
        onBlur={() => setCaret(null)}
        onKeyDown={handleKey}
        onPaste={handlePaste}
        onDrop={({ dataTransfer }) => notePaste(dataTransfer.getData('text/plain'))}
      />
    </>
  );
}
