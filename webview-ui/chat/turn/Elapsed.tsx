import { type ReactElement, useEffect, useState } from 'react';

const SECOND_MS = 1000;

/** Counts from `since`, as in "1:05". Nothing else renders when it ticks. */
export function Elapsed({ since }: { since: number }): ReactElement {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = window.setInterval(() => setNow(Date.now()), SECOND_MS);
    return () => window.clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - since) / SECOND_MS));
  return (
    <span className="elapsed muted" role="timer" aria-label="Time so far">
      {Math.floor(seconds / 60)}:{`${seconds % 60}`.padStart(2, '0')}
    </span>
  );
}
