// One constraint in the session's list: its words, what it forbids, and what becomes of a call that breaks it.
import { type ReactElement, useState } from 'react';
import type { ConstraintView } from '../../../src/extension/chat/protocol';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { BansForm, type ConstraintProps, WordsForm } from './ConstraintForms';
import type { Change } from './change';

const EFFECTS = {
  enforced: { word: 'Enforced', icon: 'shield' },
  checked: { word: 'Checked afterwards', icon: 'eye' },
  told: { word: 'Told to the agent', icon: 'comment' },
  none: { word: 'Not sent until accepted', icon: 'circle-slash' },
};
const ORIGINS = {
  prompt: 'from a prompt',
  added: 'added by you',
  handoff: 'from a handoff',
  project: 'from its file',
  released: 'from version 1.0',
};

export function Constraint({ constraint, onDone }: ConstraintProps): ReactElement {
  const { id, text, effect, lasts, origin } = constraint;
  const [editing, setEditing] = useState<'words' | 'bans' | null>(null);

  function finish(change: Change | null): void {
    setEditing(null);
    onDone(change);
  }
  const tool = (icon: string, label: string, onClick: () => void): ReactElement => (
    <IconButton icon={icon} label={`${label}: ${text}`} title={label} onClick={onClick} />
  );
  return (
    <li className="constraint">
      {editing === 'words' ? (
        <WordsForm constraint={constraint} onDone={finish} />
      ) : (
        <div className="line">
          <Icon name={EFFECTS[effect].icon} />
          <span className="grow">{text}</span>
          {lasts === 'task' && tool('pin', 'Keep for the session', () => onDone({ kind: 'add', text }))}
          {lasts !== 'task' && tool('edit', 'Edit', () => setEditing('words'))}
          {lasts === 'session' && tool('repo', 'Move to the project', () => onDone({ kind: 'moveToProject', id }))}
          {lasts !== 'task' && tool('close', 'Drop', () => onDone({ kind: 'drop', id }))}
        </div>
      )}
      <div className="about muted">
        <p>
          {EFFECTS[effect].word} · for this {lasts} · {ORIGINS[origin]}
        </p>
        {editing === 'bans' ? (
          <BansForm constraint={constraint} onDone={finish} />
        ) : (
          <Bans constraint={constraint} onEdit={() => setEditing('bans')} />
        )}
        <Hindrance constraint={constraint} onDone={onDone} />
      </div>
    </li>
  );
}

function Bans({ constraint, onEdit }: { constraint: ConstraintView; onEdit: () => void }): ReactElement {
  const { text, forbids, allows, byHandOnly, isReadOnly, lasts } = constraint;
  const groups = [
    { label: 'No changes to', items: isReadOnly ? ['any file'] : [] },
    { label: byHandOnly ? 'No edits by hand to' : 'No changes to', items: forbids.paths },
    { label: forbids.paths.length > 0 || isReadOnly ? 'Except' : 'Changes only to', items: allows.paths },
    { label: 'No reading', items: forbids.reads ?? [] },
    { label: 'But it may read', items: allows.reads ?? [] },
    { label: 'No committing', items: forbids.commits ?? [] },
    { label: 'But it may commit', items: allows.commits ?? [] },
    { label: 'No running', items: forbids.commands },
    { label: 'But it may run', items: allows.commands },
  ].filter(({ items }) => items.length > 0);
  // The project's file holds only words, so its bans change with those.
  const verb = groups.length > 0 ? 'Edit' : 'Add';
  const edit = lasts === 'session' && (
    <Button kind="link" aria-label={`${verb} paths and commands: ${text}`} onClick={onEdit}>
      {verb}
    </Button>
  );
  if (groups.length === 0) return <p>No path or command.{edit}</p>;
  return (
    <>
      {groups.map(({ label, items }, index) => (
        <p key={label}>
          {label}
          {items.map((item) => (
            <code key={item}>{item}</code>
          ))}
          {index === groups.length - 1 && edit}
        </p>
      ))}
    </>
  );
}

function Hindrance({ constraint: { id, text, hindrance }, onDone }: ConstraintProps): ReactElement | null {
  const act = (action: 'runDoctor' | 'openSettings'): void => post({ type: 'action', action, cardId: null });
  switch (hindrance) {
    case 'unconfirmed':
      return (
        <p>
          Not confirmed.
          <Button kind="link" aria-label={`Enforce: ${text}`} onClick={() => onDone({ kind: 'confirm', id })}>
            Enforce
          </Button>
        </p>
      );
    case 'no-hooks':
    case 'unsaved':
      return (
        <p>
          {hindrance === 'unsaved' ? 'It could not be saved.' : 'No hooks run in this agent.'}
          <Button kind="link" onClick={() => act('runDoctor')}>
            Run Doctor
          </Button>
        </p>
      );
    case 'switched-off':
      return (
        <p>
          Enforcement is switched off.
          <Button kind="link" onClick={() => act('openSettings')}>
            Settings
          </Button>
        </p>
      );
    default:
      return null;
  }
}
