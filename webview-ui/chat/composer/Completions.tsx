import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { reveal } from '../parts/reveal';
import { chat } from '../store';
import { splitPath } from '../text/format';
import { isEnter } from './keys';
import { mentionAt, mentionOf } from './mention';

export const COMPLETIONS_ID = 'completions';
export const completionId = (index: number): string => `${COMPLETIONS_ID}-${index}`;

interface Completion {
  /** Empty while the list is closed. */
  paths: string[];
  active: number;
  accept(path: string): void;
  /** Whether the list used the key. */
  handleKey(event: KeyboardEvent): boolean;
}

/** Completes the `@word` at `caret`, which is null while the box has no focus. */
export function useCompletion(
  text: string,
  caret: number | null,
  replace: (start: number, by: string) => void,
): Completion {
  const { files } = chat.use();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const [moved, setMoved] = useState({ files, index: 0 });
  const mention = caret === null ? null : mentionAt(text, caret);
  if (dismissedAt !== undefined && dismissedAt !== mention?.start) setDismissedAt(undefined);
  const query = mention && mention.start !== dismissedAt ? mention.query : null;

  useEffect(() => {
    if (query !== null) post({ type: 'findFiles', query });
  }, [query]);

  // The answer to the previous keystroke stays up until the next arrives, so the list does not flicker.
  const isRelevant = query !== null && (query.startsWith(files.query) || files.query.slice(0, -1) === query);
  const paths = isRelevant ? files.paths : [];
  const active = moved.files === files ? moved.index : 0;
  const accept = (path: string): void => replace(mention?.start ?? 0, mentionOf(path));

  function handleKey(event: KeyboardEvent): boolean {
    const path = paths[active];
    if (path === undefined) return false;
    const step = { ArrowDown: 1, ArrowUp: paths.length - 1 }[event.key];
    const isAccepting = isEnter(event) || (event.key === 'Tab' && !event.shiftKey);
    if (step !== undefined) setMoved({ files, index: (active + step) % paths.length });
    else if (event.key === 'Escape') setDismissedAt(mention?.start);
    // Enter after a path that was typed in full sends the prompt.
    else if (isAccepting && !(isEnter(event) && query === path)) accept(path);
    else return false;
    return true;
  }

  return { paths, active, accept, handleKey };
}

export function Completions({ paths, active, accept }: Completion): ReactElement | null {
  if (paths.length === 0) return null;
  return (
    <div id={COMPLETIONS_ID} className="completions" role="listbox" aria-label="Files">
      {paths.map((path, index) => (
        <div
          key={path}
          id={completionId(index)}
          ref={index === active ? reveal : undefined}
          role="option"
          tabIndex={-1}
          title={path}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            accept(path);
          }}
        >
          <Icon name="file" />
          <span className="clipped">
            {splitPath(path).name} <small>{splitPath(path).folder}</small>
          </span>
        </div>
      ))}
    </div>
  );
}
