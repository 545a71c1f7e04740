import type { ReactElement } from 'react';
import type { WorktreeRequest } from '../../../src/extension/chat/protocol';
import type { WorkView } from '../../../src/extension/chat/work-view';
import { clip } from '../../../src/text/clip';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { CappedList } from '../parts/CappedList';

const ask = (kind: WorktreeRequest['kind'], path?: string) => () => post({ type: 'worktree', request: { kind, path } });

/** Shown above the prompt box before anything is sent, so it holds no prompt up. */
export function WorktreeOffer({ title, mayBranch }: NonNullable<WorkView['rival']>): ReactElement {
  return (
    <Callout tone="info" message={`“${clip(title, 60)}” is at work on the same files.`}>
      {mayBranch && (
        <div className="actions">
          <Button onClick={ask('start')}>New Session in a Worktree</Button>
        </div>
      )}
    </Callout>
  );
}

export function Worktree({
  state,
  branch,
  conflicts,
  canBeRestored,
  isThisWindow,
}: NonNullable<WorkView['worktree']>): ReactElement | null {
  if (state !== 'open') {
    return canBeRestored ? (
      <section className="worktree" aria-label="Worktree">
        <Icon name="git-branch" />
        <span className="clipped grow">Worktree {state}</span>
        <Button kind="quiet" onClick={ask('restore')}>
          Restore
        </Button>
      </section>
    ) : null;
  }
  return (
    <>
      {conflicts.length > 0 && <Conflicts paths={conflicts} />}
      <section className="worktree" aria-label="Worktree">
        <Icon name="git-branch" />
        <span className="clipped grow" title={`This session works in a worktree, on the branch ${branch}`}>
          Worktree
        </span>
        <IconButton icon="tools" label="Set-up command" onClick={ask('setUp')} />
        {!isThisWindow && <IconButton icon="empty-window" label="Open in a new window" onClick={ask('openWindow')} />}
        <IconButton icon="trash" label="Discard" onClick={ask('discard')} />
        <Button onClick={ask('merge')}>Merge</Button>
      </section>
    </>
  );
}

function Conflicts({ paths }: { paths: string[] }): ReactElement {
  return (
    <Callout tone="warning" message="Nothing was merged yet. Resolve the conflicts in these files, then Merge again.">
      <CappedList className="stack" label="Files with conflicts" items={paths} first={4}>
        {(path) => (
          <Button kind="link" title={`Open ${path} in the merge editor`} onClick={ask('resolve', path)}>
            {path}
          </Button>
        )}
      </CappedList>
      <div className="actions">
        <Button onClick={ask('askAgent')}>Ask the Agent</Button>
      </div>
    </Callout>
  );
}
