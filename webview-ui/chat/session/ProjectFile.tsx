// The project's constraints file, where it needs the user: to be accepted, or to be mended.
import type { ReactElement } from 'react';
import type { SessionView } from '../../../src/extension/chat/protocol';
import { Button } from '../../common/Button';
import { postAndRefocus } from '../composer/draft';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { CappedList } from '../parts/CappedList';
import { Note } from '../parts/Note';

/** Accepting is left to the open list, where the file's words are in sight. */
export function ProjectFileHint(props: { session: SessionView; onReview: () => void }): ReactElement | null {
  const { toAccept, problems } = props.session.project;
  if (toAccept === null && problems.length === 0) return null;
  return (
    <Note icon="law">
      {toAccept
        ? 'This project has constraints that you have not accepted.'
        : "The project's constraints have a problem."}{' '}
      <Button kind="link" onClick={props.onReview}>
        Review
      </Button>
    </Note>
  );
}

export function ProjectFile({ project: { path, toAccept, problems } }: Pick<SessionView, 'project'>): ReactElement {
  const open = <Button onClick={() => post({ type: 'openFile', path })}>Open the file</Button>;
  return (
    <>
      {toAccept && (
        <Callout
          tone="info"
          message="The project's file is new or has changed. Until you accept it, only its path and command bans apply."
        >
          <div className="actions">
            <Button
              kind="primary"
              onClick={() =>
                postAndRefocus({ type: 'constraint', change: { kind: 'acceptProject', digest: toAccept } })
              }
            >
              Accept
            </Button>
            {problems.length === 0 && open}
          </div>
        </Callout>
      )}
      {problems.length > 0 && (
        <Callout tone="warning" message="Part of the project's file does not apply.">
          <CappedList className="stack" label="Problems" items={problems} first={3}>
            {(problem) => problem}
          </CappedList>
          <div className="actions">{open}</div>
        </Callout>
      )}
    </>
  );
}
