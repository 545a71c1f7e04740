import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import type { SessionView } from '../../../src/extension/chat/protocol';
import { IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { isEnter } from '../composer/keys';
import { Constraint } from './Constraint';
import type { ConstraintProps } from './ConstraintForms';
import { type Change, changeConstraint } from './change';
import { ProjectFile } from './ProjectFile';

export function Constraints({
  session: { constraints, task, gone, passes, project },
}: {
  session: SessionView;
}): ReactElement {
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
    changeConstraint({ kind: 'add', text: typed.trim() });
    setSubmitted(typed.trim());
  }

  /** The control that was used is about to go, and the focus must not go with it. */
  function finish(change: Change | null): void {
    if (change) changeConstraint(change);
    addBox.current?.focus({ preventScroll: true });
  }

  return (
    <>
      <h2>Constraints</h2>
      {constraints.length === 0 && <p className="muted">What you rule out goes to the agent with every task.</p>}
      <ul aria-label="Constraints">
        {[...constraints, ...task].map((constraint) => (
          <Constraint key={constraint.id} constraint={constraint} onDone={finish} />
        ))}
      </ul>
      <Passes passes={passes} onDone={finish} />
      <ProjectFile project={project} />
      <input
        ref={addBox}
        aria-label="Add a constraint"
        placeholder="Add a constraint"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={add}
      />
      {gone.length > 0 && (
        <ul aria-label="Dropped and retired">
          {gone.toReversed().map(({ id, text, state }) => (
            <li key={id} className="line constraint muted">
              <Icon name="unlock" />
              <span className="grow">
                <s>{text}</s> {state === 'left' ? 'of the earlier session' : state}
              </span>
              <IconButton icon="discard" label={`Restore: ${text}`} onClick={() => finish({ kind: 'confirm', id })} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Passes({
  passes,
  onDone,
}: Pick<SessionView, 'passes'> & Pick<ConstraintProps, 'onDone'>): ReactElement | null {
  const open = passes.filter(({ state }) => state === 'open');
  if (open.length === 0) return null;
  return (
    <ul aria-label="Allowed once">
      {open.map(({ id, subject }) => (
        <li key={id} className="line constraint">
          <Icon name="unlock" />
          <span className="grow">
            Allowed once in this task: <code>{subject}</code>
          </span>
          <IconButton
            icon="close"
            label={`Withdraw: ${subject}`}
            onClick={() => onDone({ kind: 'withdrawPass', id })}
          />
        </li>
      ))}
    </ul>
  );
}
