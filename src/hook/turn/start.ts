// A thread or a subagent starts, is resumed or has been compacted.
import { oneLine } from '../../text/clip';
import { plural } from '../../text/numbers';
import type { Checkout } from '../../turn/checkout';
import { type Greeting, sightThread, subagentContext } from '../../turn/thread-start';
import type { HookEvent } from '../event';
import { telling, threadOf } from './answers';

/** Both agents cut a hook's context at about 10,000 characters. */
const MAX_CONTEXT_BYTES = 9500;
const QUOTED_LENGTH = 90;

export async function onSessionStart(event: HookEvent, checkout: Checkout): Promise<object | null> {
  // A subagent's own compaction.
  if (event.subagentId) return telling(event, await subagentContext(checkout, threadOf(event, checkout)));
  const { cause, isRepeat } = event;
  const greeting = await sightThread(checkout, {
    ...threadOf(event, checkout),
    cause,
    isRepeat,
    maxBytes: MAX_CONTEXT_BYTES,
  });
  return greeting && telling(event, greeting.context, cause === 'compaction' ? null : lineFor(greeting));
}

export async function onSubagentStart(event: HookEvent, checkout: Checkout): Promise<object | null> {
  const context = await subagentContext(checkout, threadOf(event, checkout));
  if (!context) return null;
  const items = context.split('\n').flatMap((line) => (line.startsWith('- ') ? line.slice('- '.length) : []));
  return event.hasInherited(items) ? null : telling(event, context);
}

function lineFor({ holding, hasHandoff }: Greeting): string {
  const quoted = oneLine(holding.map(({ text }) => text).join(' · '), QUOTED_LENGTH);
  const inForce = holding.length > 0 ? `${plural(holding.length, 'constraint')} in force: ${quoted}` : 'no constraints';
  return `PromptPilot records this thread${hasHandoff ? ' and gave it the handoff' : ''}; ${inForce}`;
}
