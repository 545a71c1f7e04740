import type { ReactElement } from 'react';
import type { ThreadSize } from '../../../src/session/thread-size';
import { joined } from '../../../src/text/lists';
import { count } from '../../../src/text/numbers';
import { compact } from '../text/format';

export function sizeText({ tokens, limit, action, isCacheWarm }: ThreadSize): string {
  const sentences = [
    `The agent's latest request held ${count(tokens)} tokens.`,
    isCacheWarm && 'Its cache is warm.',
    isCacheWarm === false && 'Its cache has expired, so the next request pays for them in full.',
    action === 'take' ? 'The next prompt starts a fresh thread.' : `The gauge is full at ${count(limit)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** The thread's size against the size at which a fresh one is worth it. */
export function Gauge({ thread }: { thread: ThreadSize }): ReactElement {
  const { tokens, limit, isCacheWarm } = thread;
  return (
    <span className={tokens > limit ? 'gauge full' : 'gauge'} title={sizeText(thread)}>
      <meter aria-label="Context" aria-valuetext={sizeText(thread)} value={tokens} max={limit} />
      {joined(compact(tokens), isCacheWarm !== null && (isCacheWarm ? 'warm' : 'cold'))}
    </span>
  );
}
