import type { ReactElement } from 'react';
import { count, plural } from '../../../src/text/numbers';
import type { SessionAtWork } from '../../../src/turn/at-work';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';

const STATES: Record<SessionAtWork['state'], { words: string; icon: string }> = {
  running: { words: 'running', icon: 'loading' },
  waiting: { words: 'waiting for you', icon: 'bell-dot' },
  finished: { words: 'finished', icon: 'check' },
  stopped: { words: 'stopped', icon: 'debug-stop' },
  failed: { words: 'failed', icon: 'error' },
  new: { words: 'no turn yet', icon: 'circle-large' },
};

export function AtWork({ sessions, shownId }: { sessions: SessionAtWork[]; shownId: string }): ReactElement | null {
  if (sessions.length === 0) return null;
  return (
    <nav className="at-work" aria-label="Sessions at work">
      {sessions.map(({ id, title, state, added, removed, hasWorktree }) => (
        <Button
          key={id}
          kind="quiet"
          className={state}
          title={hasWorktree ? `${title} (in a worktree)` : title}
          aria-current={id === shownId}
          onClick={() => post({ type: 'showSession', id })}
        >
          <Icon name={STATES[state].icon} spin={state === 'running'} />
          <span className="clipped title">{title}</span>
          <span className="detail state">{STATES[state].words}</span>
          {added + removed > 0 && (
            <span
              className="detail"
              role="img"
              aria-label={`${plural(added, 'line')} added, ${count(removed)} removed`}
            >
              +{count(added)} −{count(removed)}
            </span>
          )}
        </Button>
      ))}
    </nav>
  );
}
