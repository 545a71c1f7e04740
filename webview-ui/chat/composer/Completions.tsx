import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { reveal } from '../parts/reveal';
import { chat } from '../store';
import { splitPath } from '../text/format';
import { commandAt, matchingCommands } from './commands';
import { isEnter } from './keys';
import { mentionAt, mentionOf } from './mention';
import { listOffers } from './Pickers';

export const COMPLETIONS_ID = 'completions';
export const completionId = (index: number): string => `${COMPLETIONS_ID}-${index}`;

interface Item {
  /** The path, or the command's name. */
  value: string;
  inserted: string;
  label: string;
  detail: string;
}

interface Completion {
  of: 'Files' | 'Commands';
  /** Empty while the list is closed. */
  items: Item[];
  /** Why there are no commands to show. */
  note: string | null;
  active: number;
  accept(item: Item): void;
  /** Whether the list used the key. */
  handleKey(event: KeyboardEvent): boolean;
}

/** Completes the `@word` or the `/command` at `caret`, which is null while the box has no focus. */
export function useCompletion(
  text: string,
  caret: number | null,
  replace: (start: number, by: string) => void,
): Completion {
  const [dismissedAt, setDismissedAt] = useState<number>();
  const [moved, setMoved] = useState({ query: '', index: 0 });
  const command = caret === null ? null : commandAt(text, caret);
  const word = command !== null ? { start: 0, query: command } : caret === null ? null : mentionAt(text, caret);
  if (dismissedAt !== undefined && dismissedAt !== word?.start) setDismissedAt(undefined);
  const query = word && word.start !== dismissedAt ? word.query : null;

  const files = useFiles(command === null ? query : null);
  const { commands, note } = useCommands(command === null ? null : query);
  const items = [...files, ...commands];
  const active = moved.query === query && moved.index < items.length ? moved.index : 0;
  const accept = (item: Item): void => replace(word?.start ?? 0, item.inserted);

  function handleKey(event: KeyboardEvent): boolean {
    const item = items[active];
    if (item === undefined || query === null) return false;
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key];
    const isAccepting = isEnter(event) || (event.key === 'Tab' && !event.shiftKey);
    if (step !== undefined) setMoved({ query, index: (active + step) % items.length });
    else if (event.key === 'Escape') setDismissedAt(word?.start);
    // Enter after a name that was typed in full sends the prompt.
    else if (isAccepting && !(isEnter(event) && query === item.value)) accept(item);
    else return false;
    return true;
  }

  return { of: command === null ? 'Files' : 'Commands', items, note, active, accept, handleKey };
}

function useFiles(query: string | null): Item[] {
  const { files } = chat.use();
  useEffect(() => {
    if (query !== null) post({ type: 'findFiles', query });
  }, [query]);
  // The answer to the previous keystroke stays up until the next arrives, so the list does not flicker.
  const isRelevant = query !== null && (query.startsWith(files.query) || files.query.slice(0, -1) === query);
  return (isRelevant ? files.paths : []).map((path) => {
    const { name, folder } = splitPath(path);
    return { value: path, inserted: mentionOf(path), label: name, detail: folder };
  });
}

function useCommands(query: string | null): { commands: Item[]; note: string | null } {
  const offers = chat.use().status?.offers;
  const agent = query === null ? undefined : offers?.agent;
  useEffect(() => {
    if (agent) listOffers(chat.get().status?.offers);
  }, [agent]);
  if (query === null || !offers) return { commands: [], note: null };
  const commands = matchingCommands(offers.commands, query).map(({ name, description }) => ({
    value: name,
    inserted: `/${name} `,
    label: `/${name}`,
    detail: description,
  }));
  return { commands, note: offers.isListed ? null : (offers.problem ?? 'Asking the agent for its commands…') };
}

export function Completions({ of, items, note, active, accept }: Completion): ReactElement | null {
  if (note) return <p className="completions box-note">{note}</p>;
  if (items.length === 0) return null;
  return (
    <div id={COMPLETIONS_ID} className="completions" role="listbox" aria-label={of}>
      {items.map((item, index) => (
        <div
          key={item.value}
          id={completionId(index)}
          ref={index === active ? reveal : undefined}
          role="option"
          tabIndex={-1}
          title={of === 'Files' ? item.value : item.detail}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            accept(item);
          }}
        >
          {of === 'Files' && <Icon name="file" />}
          <span className="clipped">
            {item.label} <small>{item.detail}</small>
          </span>
        </div>
      ))}
    </div>
  );
}
