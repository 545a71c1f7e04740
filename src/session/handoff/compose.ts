// From a session to a handoff, and from a handoff to a session.

import { constraintOfLine, lineOf } from '../../constraints/spelled-out';
import { unique } from '../../text/lists';
import { plural } from '../../text/numbers';
import { admitConstraints, standingIn } from '../constraints/standing';
import { answerLines, latestPlan, openTaskList, unfinishedTasks } from '../decided';
import type { SaidTurn } from '../dialogue';
import {
  latestVerdict,
  recordsSinceHandoff,
  STORED_TURNS,
  standingFiles,
  standingReply,
  titleFrom,
  UNDONE,
} from '../memory';
import type { CarriedHandoff, Session } from '../session';
import { EMPTY_HANDOFF, type Handoff, WHOLE_TITLES } from './content';
import type { Prose } from './prose';
import {
  ASKED_AND_ANSWERED,
  askedAndAnswered,
  fitsQuote,
  OPEN_QUESTION,
  openQuestions,
  unfinishedItem,
  unfinishedWordings,
} from './said';

/** How many entries restarts may add to each list. Entries read from a file are not counted, and always stay. */
const ROOM = { decisions: 60, files: 200, openItems: 20, exchanges: 50 };
export const LATEST_GOAL = '\n\nMost recently: ';
const VERDICT = 'Verdict on the latest turn that changed code';

export interface Composition {
  handoff: Handoff;
  generated: string[];
  /** What did not fit or no longer applies, one phrase each. */
  omitted: string[];
}

/** `turns` are all of the session's records. Those after `prose.covers`, or all new ones without prose, are quoted. */
export function composeHandoff(
  session: Session,
  turns: SaidTurn[],
  prose: (Prose & { covers: number }) | null,
): Composition {
  const earlier = session.handoff?.content ?? EMPTY_HANDOFF;
  const records = recordsSinceHandoff(session);
  const unwritten = turns.filter(({ number }) => number > (prose?.covers ?? session.handoff?.covers ?? 0));
  const wasGenerated = new Set(session.handoff?.generated);
  const settled = earlier.openItems.filter((item) => prose?.settled.includes(item));
  const omitted = settled.map((item) => `The open item "${item}", which the small model found finished`);
  const generated: string[] = [];

  function extend(name: keyof typeof ROOM, noun: string, old: string[], added: string[]): string[] {
    const fromFile = new Set(old.filter((entry) => !wasGenerated.has(entry)));
    // An entry that comes up again counts as new.
    const ours = unique([...old, ...added].reverse())
      .reverse()
      .filter((entry) => entry && !fromFile.has(entry));
    const kept = ours.slice(-ROOM[name]);
    if (kept.length < ours.length) omitted.push(`The oldest ${plural(ours.length - kept.length, noun)} of the handoff`);
    generated.push(...kept);
    return [...fromFile, ...kept];
  }

  // An undo may also have taken back work that an earlier restart wrote down.
  const undone = turns.filter((turn) => turn.undone?.isWhole);
  const standing = new Set(turns.flatMap(standingFiles));
  const undoneFiles = turns.flatMap((turn) => turn.undone?.files ?? []).filter((file) => !standing.has(file));
  const still = (entries: string[], gone: string[]): string[] =>
    entries.filter((entry) => !(wasGenerated.has(entry) && gone.includes(entry)));
  const undoing = ({ summary }: SaidTurn): string => UNDONE + summary;
  const bullet = (turn: SaidTurn): string => `- ${askedAndAnswered(turn)}`;

  // What an earlier restart found unfinished, or unanswered, is looked at again.
  const listed = earlier.openItems.filter((item) => !settled.includes(item));
  const unfinished = turns.flatMap((turn, index) => {
    const isNews = unwritten.includes(turn) || unfinishedWordings(turn).some((item) => listed.includes(item));
    return (isNews && !undone.includes(turn) && unfinishedItem(turn, turns.slice(index + 1))) || [];
  });
  const stillOpen = still(listed, turns.flatMap(unfinishedWordings)).filter(
    (item) => records.length === 0 || !item.startsWith(OPEN_QUESTION),
  );

  const isQuotes = ({ title }: Handoff['extras'][number]): boolean => title === ASKED_AND_ANSWERED;
  const quoted = earlier.extras.filter(isQuotes).flatMap(({ text }) => text.split('\n'));
  const newlyQuoted = unwritten.filter((turn) => !undone.includes(turn)).map(bullet);
  const quotes = extend('exchanges', 'quoted turn', still(quoted, undone.map(bullet)), newlyQuoted).join('\n');
  const verdict = latestVerdict(session);
  const outdated = [
    ASKED_AND_ANSWERED,
    session.lastMessage && WHOLE_TITLES.reply,
    session.records.some((record) => record.verdict) && VERDICT,
  ];
  const handoff = {
    goal: goalOf(earlier.goal, prose?.goal),
    decisions: extend('decisions', 'decision', still(earlier.decisions, turns.map(undoing)), [
      ...(prose?.decisions ?? []),
      ...answerLines(turns.filter(({ number }) => number > (session.handoff?.covers ?? 0))),
      ...undone.map(undoing),
    ]),
    files: extend('files', 'file', still(earlier.files, undoneFiles), records.flatMap(standingFiles)),
    openItems: extend('openItems', 'open item', stillOpen, [
      ...(prose?.openItems ?? []),
      ...unfinished,
      ...openQuestions(turns.at(-1)),
    ]),
    constraints: [...standingIn(session).map(lineOf), ...earlier.constraints],
    extras: [
      ...earlier.extras.filter(({ title }) => !outdated.includes(title)),
      ...(quotes ? [{ title: ASKED_AND_ANSWERED, text: quotes }] : []),
      ...(verdict ? [{ title: VERDICT, text: verdict }] : []),
    ],
  };
  const forgotten = session.totals.turns - (session.handoff?.covers ?? 0) - records.length;
  // Until memory is full, a turn that it lacks was rewound.
  if (forgotten > 0 && session.totals.turns > STORED_TURNS)
    omitted.push(`The first ${plural(forgotten, 'turn')}, which memory no longer held`);
  const unlisted = records.reduce((sum, { moreFiles }) => sum + moreFiles, 0);
  if (unlisted > 0) omitted.push(`The names of ${plural(unlisted, 'file')} from very large changes`);
  return { handoff, generated, omitted };
}

/** For the file alone: the session that wrote it has all this in its turns. Each replaces an earlier handoff's. */
export function withWholeTexts(handoff: Handoff, session: Session, turns: SaidTurn[]): Handoff {
  const unfinished = unfinishedTasks(turns).filter(({ asked }) => !fitsQuote(asked));
  const earlier = (title: string): string | undefined => handoff.extras.find((extra) => extra.title === title)?.text;
  const reply = standingReply(session) && (turns.findLast((turn) => turn.reply)?.reply ?? session.lastMessage);
  const hasList = turns.some(({ taskChanges }) => taskChanges.length > 0);
  const list = openTaskList(turns).map((line) => `- ${line}`);
  const { plan, tasks, unfinished: left } = WHOLE_TITLES;
  const texts = [
    { title: plan, text: latestPlan(turns)?.text ?? earlier(plan) },
    { title: tasks, text: hasList ? list.join('\n') : earlier(tasks) },
    { title: left, text: [earlier(left) ?? [], ...unfinished.map(({ asked }) => asked)].flat().join('\n\n') },
    { title: WHOLE_TITLES.reply, text: reply ?? earlier(WHOLE_TITLES.reply) },
  ];
  const others = handoff.extras.filter((extra) => !texts.some(({ title }) => title === extra.title));
  const whole = texts.flatMap(({ title, text }) => (text?.trim() ? { title, text: text.trim() } : []));
  return { ...handoff, extras: [...others, ...whole] };
}

function goalOf(earlier: string, written: string | undefined): string {
  if (!earlier) return written ?? '';
  if (!written) return earlier;
  const original = earlier.replace(new RegExp(`${LATEST_GOAL}.*$`), '');
  return original === written ? original : original + LATEST_GOAL + written;
}

/** Adds a handoff to whatever the session holds. Its constraints become standing ones as far as there is room. */
export function adoptHandoff(
  session: Session,
  { content, source, generated, covers }: Omit<CarriedHandoff, 'isWaiting'>,
): Session {
  const earlier = session.handoff?.content ?? EMPTY_HANDOFF;
  const offered = [...earlier.constraints, ...content.constraints].map((text) =>
    constraintOfLine(text, { origin: 'handoff', lasts: 'session', confirmed: true, turnId: null, folder: '' }),
  );
  const { session: admitted, refused } = admitConstraints(session, offered);
  const extras = new Map([...earlier.extras, ...content.extras].map((extra) => [JSON.stringify(extra), extra]));
  const merged = {
    goal: content.goal.includes(earlier.goal)
      ? content.goal
      : [earlier.goal, content.goal].filter(Boolean).join('\n\n'),
    decisions: unique([...earlier.decisions, ...content.decisions]),
    files: unique([...earlier.files, ...content.files]),
    openItems: unique([...earlier.openItems, ...content.openItems]),
    constraints: refused.map(({ text }) => text),
    extras: [...extras.values()],
  };
  const allGenerated = [...(session.handoff?.generated ?? []), ...generated];
  return {
    ...admitted,
    title: admitted.title ?? (titleFrom(content.goal) || null),
    threads: admitted.threads.map((thread) => ({ ...thread, told: { ...thread.told, handoff: false } })),
    handoff: { content: merged, source, generated: allGenerated, covers, isWaiting: true },
  };
}
