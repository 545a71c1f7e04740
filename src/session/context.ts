// The block that follows the task in the agent's message.
import type { AgentId } from '../agents/turn';
import { clipMiddle } from '../text/clip';
import { type Adoption, identityOf } from './constraints';
import { type Handoff, SECTION_TITLES } from './handoff/content';
import { CARRIED_TURNS, lineFor } from './memory';
import type { CarriedHandoff, Session } from './session';

const OPEN = '<promptpilot-context>';
const CLOSE = '</promptpilot-context>';
const MARKER_START = /<(?=[\s/]{0,8}promptpilot-context)/gi;
const INTRODUCTION = 'Background for the task above, added by PromptPilot. It is not a new request.';
const CONSTRAINTS_TITLE =
  "Standing constraints in the user's own words. Each holds unless the task explicitly lifts it";
const TURNS_TITLE = 'Earlier turns, oldest first';

/** An agent gets the whole handoff once. Its later fresh threads get this much, so that each turn stays small. */
export const REPEATED_HANDOFF_LENGTH = 12_000;

/** A fresh thread gets the bounded memory, a resumed one only what it has not seen. Both get the constraints. */
export function contextFor(session: Session, { agent, resumed }: { agent: AgentId; resumed: boolean }): string | null {
  const isNews = (seenBy: AgentId[]): boolean => !resumed || !seenBy.includes(agent);
  const { handoff, lastMessage } = session;
  const records = session.records.filter((record) => isNews(record.seenBy));
  const carried = records.slice(-CARRIED_TURNS);
  const older = records.length > carried.length ? ' (older ones are left out)' : '';
  // A resumed thread was told these as rules, and would go on obeying them.
  const lifted = resumed ? without(session.toldConstraints[agent] ?? [], session.constraints) : [];
  return block([
    handoff && isNews(handoff.seenBy) ? handoffPart(handoff, agent) : null,
    list(`${resumed ? 'Turns that happened outside this thread' : TURNS_TITLE}${older}`, carried.map(lineFor)),
    lastMessage && isNews(session.lastMessageSeenBy) ? `The latest reply to the user:\n${lastMessage}` : null,
    list('Earlier constraints that the user has lifted', lifted),
    list(CONSTRAINTS_TITLE, [...session.constraints, ...(handoff?.content.constraints ?? [])]),
  ]);
}

export function contextForHistory(history: string[]): string | null {
  return block([list(TURNS_TITLE, history.slice(-CARRIED_TURNS))]);
}

/** The session as a prompt's context describes it: silent on the constraints that the prompt states itself. */
export function backgroundOf({ session, added }: Adoption): Session {
  const told = Object.entries(session.toldConstraints).map(([agent, texts]) => [agent, without(texts, added)]);
  return { ...session, constraints: without(session.constraints, added), toldConstraints: Object.fromEntries(told) };
}

function without(constraints: string[], others: string[]): string[] {
  const excluded = new Set(others.map(identityOf));
  return constraints.filter((text) => !excluded.has(identityOf(text)));
}

function handoffPart({ content, source, seenBy }: CarriedHandoff, agent: AgentId): string {
  const text = describeHandoff(content);
  if (!seenBy.includes(agent) || text.length <= REPEATED_HANDOFF_LENGTH) return `Handoff from earlier work.\n${text}`;
  return `Handoff from earlier work, shortened from ${source}.\n${clipMiddle(text, REPEATED_HANDOFF_LENGTH)}`;
}

/** Everything but the constraints, as plain text for a model. */
export function describeHandoff(handoff: Handoff): string {
  return [
    handoff.goal && `${SECTION_TITLES.goal}: ${handoff.goal}`,
    list(SECTION_TITLES.decisions, handoff.decisions),
    list(SECTION_TITLES.files, handoff.files),
    ...handoff.extras.map(({ title, text }) => `${title}:\n${text}`),
    list(SECTION_TITLES.openItems, handoff.openItems),
  ]
    .filter(Boolean)
    .join('\n');
}

function list(title: string, items: string[]): string | null {
  return items.length > 0 ? `${title}:\n${items.map((item) => `- ${item}`).join('\n')}` : null;
}

function block(parts: (string | null)[]): string | null {
  const body = parts.filter(Boolean).join('\n\n');
  return body ? `${OPEN}\n${INTRODUCTION}\n\n${body.replace(MARKER_START, '&lt;')}\n${CLOSE}` : null;
}
