import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { someOf, unique } from '../../../src/text/lists';
import { count, plural } from '../../../src/text/numbers';
import { Button, IconButton } from '../../common/Button';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { CappedList } from '../parts/CappedList';
import { Note } from '../parts/Note';
import { splitPath } from '../text/format';

type File = NonNullable<TurnCard['changes']>['files'][number];

const NOT_THE_TURNS = { user: 'saved by you', git: 'from git', other: 'not by this turn' };
const NO_UNDO = {
  gone: 'The snapshot of this turn has expired, so it cannot be compared or undone.',
  viewOnly: 'An earlier version of PromptPilot recorded this turn, so it cannot be undone.',
};

const openDiff = (card: TurnCard, path?: string): void => post({ type: 'openDiff', cardId: card.id, path });

export function ChangedFiles({ card, isLatest }: { card: TurnCard; isLatest: boolean }): ReactElement | null {
  if (!card.changes) return null;
  const { files, commits, isLeftOutUsual, sentBack } = card.changes;
  const committed = commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`);
  return (
    <>
      {files.length > 0 && <FileList card={card} files={files} isLatest={isLatest} />}
      {commits.length > 0 && (
        <Note icon="git-commit">{`Committed ${someOf(committed, 3)}. Undo leaves commits alone.`}</Note>
      )}
      {!isLeftOutUsual && <LeftOut card={card} />}
      {sentBack && card.snapshots === 'kept' && !card.undone?.length && (
        <Note icon="info">
          {`The agent was sent back, and changed ${someOf(sentBack.paths, 3)} again. `}
          <Button kind="link" onClick={() => post({ type: 'redo', cardId: card.id })}>
            Take that back
          </Button>
        </Note>
      )}
      {files.length > 0 && card.snapshots && card.snapshots !== 'kept' && (
        <Note icon="info">{NO_UNDO[card.snapshots]}</Note>
      )}
    </>
  );
}

export function LeftOut({ card }: { card: TurnCard }): ReactElement[] {
  return (card.changes?.leftOut ?? []).map((text) => (
    <Note key={text} icon="eye-closed">
      {text}
    </Note>
  ));
}

function FileList({ card, files, isLatest }: { card: TurnCard; files: File[]; isLatest: boolean }): ReactElement {
  const cardId = card.id;
  const undone = new Set(card.undone);
  const undoneCount = files.filter(({ path }) => undone.has(path)).length;
  const canUndo = card.snapshots === 'kept';
  const hasWorkLeft = files.some(({ by, path }) => by === 'turn' && !undone.has(path));
  const commands = unique(files.map(({ during }) => during));
  // What the turn named, then each command's files, then the rest.
  const rankOf = ({ by, during }: File): number =>
    by !== 'turn' ? commands.length + 1 : during === undefined ? 0 : commands.indexOf(during) + 1;
  const ordered = files.toSorted((one, other) => rankOf(one) - rankOf(other));
  return (
    <div className="changed-files">
      <div className="file-row">
        <Button
          kind="quiet"
          icon="diff-multiple"
          title="Open all changes"
          disabled={card.snapshots === 'gone'}
          onClick={() => openDiff(card)}
        >
          <span className="clipped grow">
            {plural(files.length, 'file')} changed
            {undoneCount > 0 && `, ${undoneCount === files.length ? 'all' : count(undoneCount)} undone`}
          </span>
        </Button>
      </div>
      <CappedList label="Changed files" items={ordered} first={8}>
        {(file) => (
          <>
            {file.during !== undefined && files.find(({ during }) => during === file.during) === file && (
              <p
                className="during clipped muted"
                title={`These changed during this, so they are probably the turn's work:\n${file.during}`}
              >
                During <code>{file.during}</code>
              </p>
            )}
            <FileRow card={card} file={file} isUndone={undone.has(file.path)} />
          </>
        )}
      </CappedList>
      {canUndo && !card.isRewound && (
        <div className="undo-actions">
          {hasWorkLeft && (
            <Button kind="link" icon="discard" onClick={() => post({ type: 'undo', cardId })}>
              Undo turn
            </Button>
          )}
          {undone.size > 0 && (
            <Button kind="link" icon="redo" onClick={() => post({ type: 'redo', cardId })}>
              Redo
            </Button>
          )}
          {hasWorkLeft && !isLatest && (
            <Button
              kind="link"
              icon="history"
              title="Undo this turn and all later ones"
              onClick={() => post({ type: 'undo', cardId, withLater: true })}
            >
              Go back to before this turn
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

function FileRow({ card, file, isUndone }: { card: TurnCard; file: File; isUndone: boolean }): ReactElement {
  const { path, change, by, added, removed } = file;
  const { name, folder } = splitPath(path);
  const mark = isUndone ? 'undone' : by !== 'turn' && NOT_THE_TURNS[by];
  return (
    <div className={`file-row ${isUndone ? 'undone' : ''} ${file.during === undefined ? '' : 'under-command'}`}>
      <Button kind="quiet" icon="file" title={`Open the diff of ${path}`} onClick={() => openDiff(card, path)}>
        <span className="clipped grow">
          <span className="name">{name}</span> <span className="muted">{folder}</span>
        </span>
        {mark && <span className="muted kind">{mark}</span>}
        {!isUndone && added !== null && removed !== null && (
          <span
            className="muted lines"
            role="img"
            aria-label={`${plural(added, 'line')} added, ${count(removed)} removed`}
          >
            {added > 0 && `+${count(added)}`} {removed > 0 && `−${count(removed)}`}
          </span>
        )}
        <span className={`change ${change}`} role="img" aria-label={change}>
          {change.charAt(0).toUpperCase()}
        </span>
      </Button>
      {card.snapshots === 'kept' && (
        <IconButton
          icon="discard"
          label={`Undo ${path}`}
          disabled={isUndone}
          onClick={() => post({ type: 'undo', cardId: card.id, path })}
        />
      )}
    </div>
  );
}

export function BrokenConstraints({ card }: { card: TurnCard }): ReactElement[] {
  const standing = card.broken.filter(({ file }) => !card.undone?.includes(file));
  const constraints = new Set(standing.map(({ constraint }) => constraint));
  return [...constraints].map((constraint) => (
    <Callout key={constraint} tone="warning" message={`Changed in spite of “${constraint}”:`}>
      <UndoOffers card={card} files={standing.flatMap((each) => (each.constraint === constraint ? each.file : []))} />
    </Callout>
  ));
}

export function UndoOffers({ card, files }: { card: TurnCard; files: string[] }): ReactElement {
  return (
    <CappedList items={files} first={4}>
      {(file) => (
        <span className="undo-offer">
          <Button kind="link" icon="diff" title={`Open the diff of ${file}`} onClick={() => openDiff(card, file)}>
            {file}
          </Button>
          {card.snapshots === 'kept' && (
            <Button
              kind="link"
              icon="discard"
              aria-label={`Restore ${file}`}
              onClick={() => post({ type: 'undo', cardId: card.id, path: file })}
            >
              Restore
            </Button>
          )}
        </span>
      )}
    </CappedList>
  );
}
