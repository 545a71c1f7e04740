// What was decided in a session's turns. A fresh thread, the other agent and the handoff all get it whole.
import { type Step, type StepOf, tasksAfter } from '../agents/steps';

/** What one turn decided, from its steps. */
export interface Decisions {
  /** Its last plan that the user did not turn down. */
  plan: Pick<StepOf<'plan'>, 'text' | 'isApproved'> | null;
  answers: { question: string; answer: string }[];
  taskChanges: Step[];
}

export const NO_DECISIONS: Decisions = { plan: null, answers: [], taskChanges: [] };

/** A turn's record together with its words. */
export interface DecidingTurn extends Decisions {
  threadId: string | null;
  status: string;
  undone?: { isWhole: boolean };
  asked: string;
  isTask: boolean;
}

/** Shorter words come and go when a prompt is typed again. */
const TELLING_WORD = /[\p{L}\p{N}]{4,}|\p{N}+/gu;

const stands = ({ undone }: DecidingTurn): boolean => !undone?.isWhole;

/** An undo takes back a turn's edits, and not the plan or the answers that led to them. */
export function latestPlan(turns: DecidingTurn[]): Decisions['plan'] {
  return turns.findLast(({ plan }) => plan)?.plan ?? null;
}

export function answerLines(turns: DecidingTurn[]): string[] {
  return turns.flatMap(({ answers }) =>
    answers.map(({ question, answer }) => `Asked “${question}”, the user answered: ${answer}`),
  );
}

/** The list that was changed last, one line for each task. Empty once all of them are done. */
export function openTaskList(turns: DecidingTurn[]): string[] {
  const changing = turns.filter((turn) => stands(turn) && turn.taskChanges.length > 0);
  // Each thread numbers its tasks from 1.
  const changes = changing.flatMap((turn) => (turn.threadId === changing.at(-1)?.threadId ? turn.taskChanges : []));
  const tasks = tasksAfter(changes).filter(({ text }) => text);
  return tasks.every(({ status }) => status === 'done')
    ? []
    : tasks.map(({ text, status }) => `(${status ?? 'pending'}) ${text}`);
}

/**
 * `open` if no turn has finished since, and `doubtful` if one about something else has, which may have done it too.
 * Null for a turn that finished, was undone, or that a `later` one took up again and finished.
 */
export function unfinishedState(turn: DecidingTurn, later: DecidingTurn[]): 'open' | 'doubtful' | null {
  if (turn.status === 'finished' || !stands(turn)) return null;
  const finished = later.filter((other) => other.status === 'finished' && stands(other));
  const nextTask = later.findIndex(({ isTask }) => isTask);
  const replies = nextTask < 0 ? later : later.slice(0, nextTask);
  if (finished.some((other) => replies.includes(other) || repeats(other.asked, turn.asked))) return null;
  return finished.length > 0 ? 'doubtful' : 'open';
}

/** A task that was tried several times is given once, by its last try. */
export function unfinishedTasks<Turn extends DecidingTurn>(turns: Turn[]): Turn[] {
  return turns.filter((turn, index) => {
    const later = turns.slice(index + 1);
    return turn.isTask && unfinishedState(turn, later) && !later.some(({ asked }) => asked === turn.asked);
  });
}

function repeats(later: string, earlier: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(TELLING_WORD) ?? [];
  const [needed, found] = [wordsOf(earlier), new Set(wordsOf(later))];
  return later === earlier || (needed.length > 0 && needed.every((word) => found.has(word)));
}
