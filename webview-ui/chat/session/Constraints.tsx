import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import type { SessionView, ViewMessage } from '../../../src/extension/chat/protocol';
import { IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { isEnter } from '../composer/keys';
import { post } from '../host';

const takeFocus = (input: HTMLInputElement | null): void => input?.focus();

export function Constraints({ session: { constraints, gone } }: { session: SessionView }): ReactElement {
  const [editingId, setEditingId] = useState<string | null>(null);
  const [typed, setTyped] = useState('');
  const [submitted, setSubmitted] = useState<string | null>(null);
  const addBox = useRef<HTMLInputElement>(null);

  // The box empties once the host lists its text, so that a refused constraint can be reworded.
  if (constraints.some(({ text }) => text === submitted)) {
    if (typed.trim() === submitted) setTyped('');
    setSubmitted(null);
  }

  function add(event: KeyboardEvent): void {
    if (!isEnter(event) || typed.trim() === '') return;
    post({ type: 'constraint', change: { kind: 'add', text: typed.trim() } });
    setSubmitted(typed.trim());
  }

  /** The control that was used is about to go, and the focus must not go with it. */
  function finish(message: ViewMessage | null): void {
    if (message) post(message);
    setEditingId(null);
    addBox.current?.focus();
  }

  function edit(event: KeyboardEvent<HTMLInputElement>, id: string): void {
    const text = event.currentTarget.value.trim();
    if (isEnter(event)) finish(text === '' ? null : { type: 'constraint', change: { kind: 'edit', id, text } });
    if (event.key === 'Escape') {
      event.preventDefault();
      finish(null);
    }
  }

  return (
    <>
      <h2>Standing constraints</h2>
      {constraints.length === 0 && <p className="muted">What you rule out goes to the agent with every turn.</p>}
      <ul aria-label="Standing constraints">
        {constraints.map(({ id, text }) => (
          <li key={id} className="line constraint">
            <Icon name="lock" />
            {id === editingId ? (
              <input
                className="grow"
                aria-label="Constraint"
                ref={takeFocus}
                defaultValue={text}
                onKeyDown={(event) => edit(event, id)}
              />
            ) : (
              <>
                <span className="grow">{text}</span>
                <IconButton icon="edit" label={`Edit: ${text}`} onClick={() => setEditingId(id)} />
                <IconButton
                  icon="close"
                  label={`Drop: ${text}`}
                  onClick={() => finish({ type: 'constraint', change: { kind: 'drop', id } })}
                />
              </>
            )}
          </li>
        ))}
        {gone.map(({ id, text }) => (
          <li key={id} className="line constraint muted">
            <Icon name="unlock" />
            <s className="grow">{text}</s>
            <IconButton
              icon="discard"
              label={`Restore: ${text}`}
              onClick={() => finish({ type: 'constraint', change: { kind: 'confirm', id } })}
            />
          </li>
        ))}
      </ul>
      <input
        ref={addBox}
        aria-label="Add a constraint"
        placeholder="Add a constraint"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={add}
      />
    </>
  );
}
