import type { ReactElement } from 'react';
import type { SessionView } from '../../../src/extension/chat/protocol';
import { Button } from '../../common/Button';
import { postAndRefocus } from '../composer/draft';
import { Callout } from '../parts/Callout';
import { CappedList } from '../parts/CappedList';

/** Shown until a new session's first turn ends. After that each can be restored from the list. */
export function EarlierConstraints({ session: { gone, turns } }: { session: SessionView }): ReactElement | null {
  const left = gone.filter(({ state }) => state === 'left');
  if (left.length === 0 || turns > 0) return null;
  return (
    <Callout tone="info" message="The earlier session's constraints do not hold in this one.">
      <CappedList className="stack muted" label="The earlier session's constraints" items={left} first={3}>
        {({ text }) => `“${text}”`}
      </CappedList>
      <div className="actions">
        <Button onClick={() => postAndRefocus({ type: 'constraint', change: { kind: 'bringAlong' } })}>
          Bring {left.length === 1 ? 'it' : 'them'} along
        </Button>
      </div>
    </Callout>
  );
}
