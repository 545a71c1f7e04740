// Refuses a tool call that breaks a constraint, and copies the files that one may write. It never grants a permission.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolCall } from '../../agents/hooks/dialect';
import { effectsOfCall } from '../../constraints/check';
import { enforcedFor, noteAsked } from '../../session/constraints/enforcement';
import { pathInside } from '../../workspace/paths';
import type { HookCall } from '../call';
import { copyAfter, copyBefore } from '../copy';
import { answerEvent, type HookEvent, unlessUnwritable } from '../event';
import { decide } from './decide';
import { findingsFor } from './reading';

/** The waits for the small model and for a snapshot could add up to more than the hook's ten seconds. */
const ANSWER_BY_MS = 9500;

export const answerCheck = (call: HookCall): Promise<void> => answerEvent(call, checkCall);

async function checkCall(event: HookEvent): Promise<object | null> {
  const { name, tool, cwd, stateFolder, settings } = event;
  const { brief, line } = await findingsFor(event);
  const { binding, enforced } = await enforcedFor(event);
  const call = tool?.call ?? null;
  const asked = name === 'PermissionRequest' ? describe(call, event) : null;
  unlessUnwritable(event, () => noteAsked(stateFolder, binding, asked), undefined);
  if (name.startsWith('PostToolUse')) event.afterReply(() => copyAfter(event, binding));
  if (name !== 'PreToolUse' || !call) return null;

  const decision = settings.enforceConstraints ? decide(event, call, binding, enforced) : null;
  // A call that is put to the user may run too.
  if (decision?.permissionDecision !== 'deny') {
    const copying = copyBefore(event, binding, () => effectsOfCall(call, cwd));
    await Promise.race([copying, sleep(Math.max(0, event.at + ANSWER_BY_MS - Date.now()), null, { ref: false })]);
  }
  const output = (decision || brief) && {
    hookEventName: name,
    ...decision,
    ...(brief && { additionalContext: brief }),
  };
  return output || line
    ? { ...(line && { systemMessage: line }), ...(output && { hookSpecificOutput: output }) }
    : null;
}

function describe(call: ToolCall | null, { tool, cwd, root }: HookEvent): string {
  if (!call || call.kind === 'read') return tool?.asks ?? tool?.name ?? '';
  if (call.kind === 'shell') return call.command;
  const paths = effectsOfCall(call, cwd).writes;
  return paths.map(({ path }) => pathInside(root, path) ?? path).join(', ');
}
