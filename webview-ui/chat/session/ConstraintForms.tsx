import type { KeyboardEvent, ReactElement, ReactNode } from 'react';
import type { ConstraintView } from '../../../src/extension/chat/protocol';
import { unique } from '../../../src/text/lists';
import { Button } from '../../common/Button';
import { isEnter } from '../composer/keys';
import type { Change } from './change';

const takeFocus = (form: HTMLFormElement | null): void => form?.querySelector('textarea')?.focus();

export interface ConstraintProps {
  constraint: ConstraintView;
  /** Null when nothing is to change. */
  onDone: (change: Change | null) => void;
}

interface FormProps extends Pick<ConstraintProps, 'onDone'> {
  changeOf: (field: (name: string) => string) => Change | null;
  children: ReactNode;
}

function Form({ changeOf, onDone, children }: FormProps): ReactElement {
  function save(form: HTMLFormElement): void {
    const data = new FormData(form);
    onDone(changeOf((name) => `${data.get(name)}`.trim()));
  }
  function leaveOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onDone(null);
  }
  return (
    <form
      ref={takeFocus}
      className="stack"
      onKeyDown={leaveOnEscape}
      onSubmit={(event) => {
        event.preventDefault();
        save(event.currentTarget);
      }}
    >
      {children}
      <div className="actions">
        <Button kind="primary" type="submit">
          Save
        </Button>
        <Button onClick={() => onDone(null)}>Cancel</Button>
      </div>
    </form>
  );
}

/** New words get their paths and commands derived again. */
export function WordsForm({ constraint: { id, text }, onDone }: ConstraintProps): ReactElement {
  function saveOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (!isEnter(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
  const changeOf: FormProps['changeOf'] = (field) =>
    ['', text].includes(field('words')) ? null : { kind: 'edit', id, text: field('words') };
  return (
    <Form changeOf={changeOf} onDone={onDone}>
      <textarea name="words" aria-label="Constraint" defaultValue={text} onKeyDown={saveOnEnter} />
    </Form>
  );
}

export function BansForm({ constraint: { id, forbids, allows }, onDone }: ConstraintProps): ReactElement {
  const changeOf: FormProps['changeOf'] = (field) => {
    const lines = (name: string): string[] => unique(field(name).split(/\s*\n\s*/)).filter(Boolean);
    return {
      kind: 'editBans',
      id,
      forbids: {
        paths: lines('forbiddenPaths'),
        commands: lines('forbiddenCommands'),
        reads: lines('unreadable'),
        commits: lines('uncommittable'),
      },
      allows: { ...allows, paths: lines('allowedPaths'), commands: lines('allowedCommands') },
    };
  };
  return (
    <Form changeOf={changeOf} onDone={onDone}>
      <p>One on each line. Paths are read as in .gitignore.</p>
      <Lines name="forbiddenPaths" label="Forbidden paths" items={forbids.paths} />
      <Lines name="allowedPaths" label="Allowed paths" items={allows.paths} />
      <Lines name="unreadable" label="Not to be read" items={forbids.reads ?? []} />
      <Lines name="uncommittable" label="Not to be committed" items={forbids.commits ?? []} />
      <Lines name="forbiddenCommands" label="Forbidden commands" items={forbids.commands} />
      <Lines name="allowedCommands" label="Allowed commands" items={allows.commands} />
    </Form>
  );
}

function Lines({ name, label, items }: { name: string; label: string; items: string[] }): ReactElement {
  return (
    <label className="stack">
      {label}
      <textarea name={name} spellCheck={false} defaultValue={items.join('\n')} />
    </label>
  );
}
