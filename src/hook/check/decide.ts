// Whether a tool call is refused, put to the user, or none of our business.
import type { ToolCall } from '../../agents/hooks/dialect';
import { type Breach, breachesOf } from '../../constraints/check';
import { forbidsPath } from '../../constraints/match';
import type { Constraint } from '../../constraints/record';
import {
  type Binding,
  passedSubjects,
  type RefusalRecord,
  recordRefusal,
  takePass,
} from '../../session/constraints/enforcement';
import { claimEvent, type HookEvent, unlessUnwritable } from '../event';

export interface Decision {
  permissionDecision: 'deny' | 'ask';
  permissionDecisionReason: string;
}

/** One `rm` can name thousands of files. */
const MAX_LISTED = 10;

export function decide(event: HookEvent, call: ToolCall, binding: Binding, enforced: Constraint[]): Decision | null {
  const { stateFolder } = event;
  const rules = enforced.map((each) => excepting(each, binding.sentBackFor ?? []));
  const breaches = breachesOf(call, rules, event);
  // Only one entry may count the refusal or use up a pass. One refusal stops the call.
  if (breaches.length === 0 || !unlessUnwritable(event, () => claimEvent(event), true)) return null;
  const record = (all: Breach[], outcome: Pick<RefusalRecord, 'wasAllowed' | 'wasAsked'>): void => {
    for (const { constraint, subject } of all) {
      const refusal = {
        constraintId: constraint.id,
        constraint: constraint.text,
        subject,
        callId: event.tool?.id ?? undefined,
        ...outcome,
      };
      unlessUnwritable(event, () => recordRefusal(stateFolder, binding, refusal), undefined);
    }
  };

  const standing = withoutPasses(breaches, event, binding);
  if (standing.length === 0) {
    record(breaches, { wasAllowed: true });
    return null;
  }
  const firm = standing.filter(({ constraint }) => !constraint.isMentioned || !event.canAsk);
  if (firm.length === 0) {
    record(standing, { wasAllowed: false, wasAsked: true });
    const { subjects, words } = summaryOf(standing);
    return {
      permissionDecision: 'ask',
      permissionDecisionReason: `PromptPilot: this (${subjects}) goes against a constraint: ${words}. Only the user can allow it.`,
    };
  }
  record(firm.slice(0, MAX_LISTED), { wasAllowed: false });
  const { subjects, words } = summaryOf(firm);
  const isRead = firm.some(({ subject }) => subject.startsWith('read '));
  return {
    permissionDecision: 'deny',
    permissionDecisionReason: `PromptPilot refused this (${subjects}), because of a constraint: ${words}. Do not get round it. Go on without it, or ask the user.${isRead ? ' A search that leaves that file out is fine.' : ''}`,
  };
}

/** Passes are used up only by a call that goes ahead. Else one that needs two could never have both. */
function withoutPasses(breaches: Breach[], { stateFolder, tool }: HookEvent, binding: Binding): Breach[] {
  const callId = tool?.id ?? null;
  const passed = passedSubjects(stateFolder, binding, callId);
  const lacking = breaches.filter(({ subject }) => !passed.includes(subject));
  if (lacking.length > 0) return lacking;
  const subjects = [...new Set(breaches.map(({ subject }) => subject))];
  const lost = subjects.filter((subject) => !takePass(stateFolder, binding, subject, callId));
  return breaches.filter(({ subject }) => lost.includes(subject));
}

function summaryOf(breaches: Breach[]): { subjects: string; words: string } {
  const subjects = [...new Set(breaches.map(({ subject }) => subject))];
  const more = subjects.length > MAX_LISTED ? ` and ${subjects.length - MAX_LISTED} more` : '';
  return {
    subjects: subjects.slice(0, MAX_LISTED).join(', ') + more,
    words: [...new Set(breaches.map(({ constraint }) => `"${constraint.text}"`))].join(', '),
  };
}

function excepting(constraint: Constraint, files: string[]): Constraint {
  const paths = files.filter((file) => forbidsPath(constraint, [file])).map((file) => `/${file}`);
  return { ...constraint, allows: { ...constraint.allows, paths: [...constraint.allows.paths, ...paths] } };
}
