// Refuses a tool call that breaks a constraint. It never grants a permission.
import { refusalOf, type ToolCall } from '../../constraints/check';
import { forbidsPath } from '../../constraints/match';
import type { Constraint } from '../../constraints/record';
import {
  type Binding,
  bindingOf,
  enforcedIn,
  noteAsked,
  recordRefusal,
  takePass,
} from '../../session/constraints/enforcement';
import { patchWrites } from '../../shell/patch';
import { messageOf } from '../../workspace/errors';
import { pathInside } from '../../workspace/paths';
import { keepOriginal } from '../../workspace/snapshots/originals';
import { claimEvent, type HookEvent, noteFault } from '../event';

export function checkCall(event: HookEvent): object | null {
  const { name, agent, threadId, tool, cwd, root, stateFolder, settings } = event;
  const binding = bindingOf(stateFolder, agent, threadId);
  if (!binding) return null;
  const call = tool?.call ?? null;
  noteAsked(stateFolder, binding, name === 'PermissionRequest' ? describe(call, event) : null);
  if (name !== 'PreToolUse' || !call) return null;

  const reason = settings.enforceConstraints ? whyRefused(call, cwd, binding, event) : null;
  if (reason) {
    return {
      hookSpecificOutput: { hookEventName: name, permissionDecision: 'deny', permissionDecisionReason: reason },
    };
  }
  for (const path of editedBy(call, cwd)) if (binding.turnId) keepOriginal(stateFolder, root, binding.turnId, path);
  return null;
}

function whyRefused(call: ToolCall, cwd: string, binding: Binding, event: HookEvent): string | null {
  const { root, stateFolder } = event;
  const enforced = enforcedIn(stateFolder, binding).map((each) => excepting(each, binding.sentBackFor ?? []));
  // Only one entry may count the refusal or use up a pass. One refusal stops the call.
  if (!refusalOf(call, enforced, { root, cwd }) || !unlessFailing(event, () => claimEvent(event), true)) return null;
  for (const constraint of enforced) {
    const subject = refusalOf(call, [constraint], { root, cwd })?.subject;
    if (subject === undefined) continue;
    const wasAllowed = takePass(stateFolder, binding, subject);
    const refusal = { constraintId: constraint.id, constraint: constraint.text, subject, wasAllowed };
    unlessFailing(event, () => recordRefusal(stateFolder, binding, refusal), undefined);
    if (wasAllowed) continue;
    return `PromptPilot refused this (${subject}), because of a constraint: "${constraint.text}". Do not get round it. Go on without it, or ask the user.`;
  }
  return null;
}

function excepting(constraint: Constraint, files: string[]): Constraint {
  const paths = files.filter((file) => forbidsPath(constraint, [file])).map((file) => `/${file}`);
  return { ...constraint, allows: { ...constraint.allows, paths: [...constraint.allows.paths, ...paths] } };
}

/** A full disk must not switch the constraints off. */
function unlessFailing<Result>(event: HookEvent, write: () => Result, otherwise: Result): Result {
  try {
    return write();
  } catch (error) {
    noteFault(event, messageOf(error));
    return otherwise;
  }
}

function editedBy(call: ToolCall, cwd: string): string[] {
  if (call.kind === 'shell') return [];
  return call.kind === 'edit' ? call.paths : patchWrites(call.patch, cwd).map(({ path }) => path);
}

function describe(call: ToolCall | null, { tool, cwd, root }: HookEvent): string {
  if (!call) return tool?.name ?? '';
  if (call.kind === 'shell') return call.command;
  const paths = editedBy(call, cwd);
  return paths.map((path) => pathInside(root, path) ?? path).join(', ');
}
