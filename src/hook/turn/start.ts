// A thread or a subagent starts, is resumed or has been compacted.
import { readFile } from 'node:fs/promises';
import { oneLine } from '../../text/clip';
import { plural } from '../../text/numbers';
import type { Checkout } from '../../turn/checkout';
import { type Greeting, sightThread, subagentContext } from '../../turn/thread-start';
import { type HookEvent, optionalText } from '../event';
import { telling, threadOf } from './answers';

/** Both agents cut a hook's context at about 10,000 characters. */
const MAX_CONTEXT_BYTES = 9500;
const QUOTED_LENGTH = 90;

export async function onSessionStart(event: HookEvent, checkout: Checkout): Promise<object | null> {
  // A subagent's own compaction.
  if (optionalText(event, 'agent_id'))
    return telling(event, await subagentContext(checkout, threadOf(event, checkout)));
  const { source } = event.payload;
  const cause = source === 'compact' ? 'compaction' : source === 'startup' || source === 'clear' ? 'fresh' : 'resume';
  const greeting = await sightThread(checkout, { ...threadOf(event, checkout), cause, maxBytes: MAX_CONTEXT_BYTES });
  return greeting && telling(event, greeting.context, cause === 'compaction' ? null : lineFor(greeting));
}

export async function onSubagentStart(event: HookEvent, checkout: Checkout): Promise<object | null> {
  const context = await subagentContext(checkout, threadOf(event, checkout));
  return context && !(await hasInherited(event, context)) ? telling(event, context) : null;
}

/** A subagent can be a fork, which has all that its parent was told. Only Codex gives us the subagent's transcript. */
async function hasInherited(event: HookEvent, context: string): Promise<boolean> {
  if (event.agent === 'claude') return event.payload.agent_type === 'fork';
  const path = optionalText(event, 'transcript_path');
  const history = path ? await readFile(path, 'utf8').catch(() => '') : '';
  const items = context.split('\n').filter((line) => line.startsWith('- '));
  return items.every((item) => history.includes(JSON.stringify(item.slice('- '.length)).slice(1, -1)));
}

function lineFor({ holding, hasHandoff }: Greeting): string {
  const quoted = oneLine(holding.map(({ text }) => text).join(' · '), QUOTED_LENGTH);
  const inForce = holding.length > 0 ? `${plural(holding.length, 'constraint')} in force: ${quoted}` : 'no constraints';
  return `PromptPilot records this thread${hasHandoff ? ' and gave it the handoff' : ''}; ${inForce}`;
}
