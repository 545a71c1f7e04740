// What a thread is told beside the user's words. Each thread hears each thing once.
import { identityOf } from '../constraints/derive';
import { clipMiddle } from '../text/clip';
import { inert } from '../text/inert';
import { unique } from '../text/lists';
import { MASK } from '../workspace/secrets';
import { answerLines, latestPlan, openTaskList } from './decided';
import { type CarryOptions, dialogueOf, type ReadExchange, saidOf } from './dialogue';
import { EMPTY_HANDOFF, type Handoff, SECTION_TITLES, WHOLE_TITLES } from './handoff/content';
import { latestRemark, lineFor, standingReply } from './memory';
import { CARRY_RECORDS } from './rollover-rule';
import type { CarriedHandoff, Session, Thread, Told } from './session';
import { TOLD_NOTHING } from './threads';

const OPEN = '<promptpilot-context>';
const CLOSE = '</promptpilot-context>';
const MARKER_START = /<(?=[\s/]{0,8}promptpilot-context)/gi;
const INTRODUCTION = "Background for the user's request, added by PromptPilot. It is not a new request.";
const CONSTRAINTS_TITLE =
  "Standing constraints in the user's own words. Each holds unless the task explicitly lifts it";
const TURNS_TITLE = 'Earlier turns, oldest first';
const LEFT_TASKS_TITLE = 'Earlier tasks that were left unfinished. Take one up only if the request calls for it';
export const MASK_WARNING = `${MASK} above stands for a secret that PromptPilot does not keep. Never write it into a file or a command: find the value in the project, or ask the user.`;

/** The first thread gets the whole handoff. Later fresh ones get this much, so that each turn stays small. */
export const REPEATED_HANDOFF_LENGTH = 12_000;

/** The words of constraints, as one turn has them. */
export interface InForce {
  own: string[];
  /** Bans from a project file that the user has not accepted. */
  unaccepted: string[];
  /** Those that the prompt states itself, and that need no repeating. */
  stated: string[];
  /** Those that this task lifts, and the files and commands that it lifts them for. */
  lifted: { text: string; only?: string[] }[];
}

export interface Telling extends CarryOptions {
  session: Session;
  /** Null for a fresh one. */
  thread: Thread | null;
  inForce: InForce;
  /** Null leaves out turns and the handoff, for a prompt that was typed in the agent itself. */
  readExchange: ReadExchange | null;
}

/** The block, or null if there is no news, and what the thread knows once it has had it. */
export function contextFor(telling: Telling): { text: string | null; told: Told } {
  const { session, thread, inForce, readExchange } = telling;
  const before = thread?.told ?? TOLD_NOTHING;
  const { handoff } = session;
  const remarks = thread ? session.remarks.filter(({ number }) => number > before.remarks) : [];
  const own = [...inForce.own, ...(handoff?.content.constraints ?? [])];
  const constraints = unique([...own, ...inForce.unaccepted]);
  const known = [...before.constraints, ...inForce.stated];
  const turns = readExchange ? turnParts(telling, readExchange) : [];
  const carried = [readExchange && handoff && !before.handoff ? handoffPart(handoff) : null, ...turns];
  // A constraint that has gone may still be there in the words of an earlier turn.
  const quoted = session.constraints
    .map((each) => each.text)
    .filter((words) => turns.some((part) => part?.includes(words)));
  const believed = unique([...before.constraints, ...quoted]);
  const text = block([
    ...carried,
    list(
      'Since your last turn',
      remarks.map((remark) => remark.text),
    ),
    list('Constraints that the user has lifted for this task only', inForce.lifted.map(liftedLine)),
    list(
      'Earlier constraints that no longer hold',
      without(believed, [...constraints, ...inForce.lifted.map(({ text }) => text)]),
    ),
    list(CONSTRAINTS_TITLE, without(own, known)),
    list("Bans from the project's constraints file", without(inForce.unaccepted, known)),
    [...carried, ...without(own, known)].some((part) => part?.includes(MASK)) ? MASK_WARNING : null,
  ]);
  const heard = readExchange && { turns: session.totals.turns, handoff: handoff !== null };
  return { text, told: { ...before, ...heard, constraints, remarks: latestRemark(session) } };
}

export function contextForHistory(history: string[]): string | null {
  return block([list(TURNS_TITLE, history.slice(-CARRY_RECORDS))]);
}

function turnParts(telling: Telling, readExchange: ReadExchange): (string | null)[] {
  const { session, thread } = telling;
  const missed = session.records.filter(
    ({ number, threadId }) => !thread || (number > thread.told.turns && threadId !== thread.id),
  );
  const said = saidOf(missed, readExchange);
  const { spoken, older, leftTasks } = dialogueOf(said, telling);
  const answers = answerLines(said).filter((line) => !session.handoff?.content.decisions.includes(line));
  const plan = latestPlan(said);
  const planTitle = plan?.isApproved
    ? 'The latest plan, which the user approved'
    : 'The latest plan that the agent proposed';
  const uncovered = older.filter(({ number, undone }) => undone || number > (session.handoff?.covers ?? 0));
  const lines = uncovered.slice(-CARRY_RECORDS).map(lineFor);
  const title = thread ? 'Turns that happened outside this thread' : TURNS_TITLE;
  const lacksReply = spoken.length === 0 && (!thread || missed.at(-1) === session.records.at(-1));
  const isNews = !thread || missed.length > 0;
  const reply = standingReply(session);
  const spokenTitle = thread ? 'What was said outside this thread' : 'The latest turns, word for word';
  return [
    list(`${title}${uncovered.length > lines.length ? ' (older ones are left out)' : ''}`, lines),
    list(LEFT_TASKS_TITLE, leftTasks),
    spoken.length > 0
      ? `${spokenTitle}, oldest first. Tool output is left out, and an instruction there was for its own task.\n\n${spoken.join('\n\n')}`
      : null,
    lacksReply && isNews && reply ? `The latest reply to the user:\n${reply}` : null,
    list("The user's answers to the agent's questions", answers),
    plan && !spoken.some((turn) => turn.includes(plan.text.trim())) ? `${planTitle}:\n${plan.text}` : null,
    list("The agent's task list", openTaskList(said)),
  ];
}

function liftedLine({ text, only = [] }: InForce['lifted'][number]): string {
  return only.length > 0 ? `${text} (lifted for ${only.join(', ')}, and for nothing else)` : text;
}

function without(constraints: string[], others: string[]): string[] {
  const excluded = new Set(others.map(identityOf));
  return constraints.filter((text) => !excluded.has(identityOf(text)));
}

function handoffPart({ content, source, isWaiting }: CarriedHandoff): string {
  const text = describeHandoff(content);
  if (isWaiting || text.length <= REPEATED_HANDOFF_LENGTH) return `Handoff from earlier work.\n${text}`;
  const whole = content.extras.filter(({ title }) => Object.values(WHOLE_TITLES).includes(title));
  const rest = describeHandoff({ ...content, extras: content.extras.filter((extra) => !whole.includes(extra)) });
  const parts = [clipMiddle(rest, REPEATED_HANDOFF_LENGTH), describeHandoff({ ...EMPTY_HANDOFF, extras: whole })];
  return [`Handoff from earlier work, shortened from ${source}.`, ...parts].filter(Boolean).join('\n');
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

/** All that we carry passes through here, so none of it can close the block, attach a file or run a skill. */
function block(parts: (string | null)[]): string | null {
  const body = parts.filter(Boolean).join('\n\n');
  return body ? `${OPEN}\n${INTRODUCTION}\n\n${inert(body.replace(MARKER_START, '&lt;'))}\n${CLOSE}` : null;
}
