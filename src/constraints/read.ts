// What one prompt does to the constraints: what it adds, for how long, and what it lifts, mentions or retires.
import { isOrder } from '../text/clauses';
import type { Span } from '../text/pasted';
import { sentencesOf } from '../text/sentences';
import { resolveBans } from './bans';
import { canBeChecked } from './check';
import { identityOf, MAX_CONSTRAINT_LENGTH, recordOf } from './derive';
import { findRules, type Rule } from './find';
import { forbiddenAmong, mentionsIn, retirementsIn } from './lift';
import { joinTargets, narrowed } from './narrow';
import { objectsOf, opensWithChange, type Permission, permissionsIn } from './permission';
import { type Proposal, spanOf, withProposedRules } from './proposal';
import type { Constraint, Targets } from './record';
import { overlaps, type Statement, statementsOf } from './statements';
import type { TypedAt } from './typed-path';
import { wordingOf } from './words';

export interface PromptSetting extends TypedAt {
  /** All that hold now, the task's and the project's included. */
  standing: Constraint[];
  turnId: string | null;
  /** What the prompt box saw pasted. Undefined for words that were typed elsewhere. */
  pasted?: string[];
  proposal?: Proposal | null;
  /** The agent's latest message. A yes to its "Shall I push?" lifts "never push without asking". */
  lastMessage?: string | null;
}

/** What the prompt does to one rule, for its task. */
export interface Mark extends Pick<Constraint, 'id' | 'lifted' | 'isMentioned'> {
  /** It states the rule again, which ends what was lifted before. */
  isRestated: boolean;
}

export interface PromptConstraints {
  /** To adopt without asking. Only those with lasting wording are confirmed. */
  standing: Constraint[];
  /** They hold, and are enforced, for this task alone. */
  task: Constraint[];
  /** Quotes to offer. */
  suggested: string[];
  /** One for each rule that held before, and for each of this prompt's own. */
  marks: Mark[];
  retired: string[];
  /** The prompt had more rules than are taken from one prompt. */
  tooMany: boolean;
}

const MAX_RULES = 20;
const MAX_SUGGESTED = 3;
/** People put their own words before or after a long paste, so only its ends are read. */
const READ_AT_START = 6000;
const READ_AT_END = 1000;
const LIST_ITEM = /^ *(?:[-*•]|\d+[.)]) /;
/** A greeting or a sign-off. */
const OF_A_LETTER = /^\S+(?: \S+){0,2},$/m;
const ANNOUNCES = /\b(?:e?mail|comment(?:s|ed)?|review|note|message|bot)\b/i;
const STARTS_LATER = /\b(?:again|any ?more|from (?:now|then) on)\b/i;
const SAYS_YES =
  /^\W*(?:(?:y|yes|yeah|yep|sure|ok|okay|go ahead|do it|please(?: do)?|s[ií]|sim|oui|ja|tak|да|好的?|可以|はい)[\s.,!，。]*){1,4}$/i;
const OFFERS =
  /^(?:(?:shall|should|may|can) i|(?:(?:do|would) you )?(?:want|like) me to) (?!.* or )(?:go ahead and )?(.+)\?$/i;

/** `ownWords` is what the user wrote, without attachments and piped text. */
export function readPrompt(ownWords: string, setting: PromptSetting): PromptConstraints {
  const { proposal, turnId, folder, root } = setting;
  const text = endsOf(ownWords);
  const heard = statementsOf(text, setting.pasted);
  const statements = setting.pasted ? heard : withoutDoubtful(text, heard);
  const found = withProposedRules(findRules(text, statements), proposal?.rules ?? [], text, statements);
  const rules = distinct(found.filter(({ quote }) => quote.length <= MAX_CONSTRAINT_LENGTH));
  const holding = setting.standing.filter(({ state }) => state === 'standing');
  const known = new Set(holding.filter(({ lasts }) => lasts !== 'task').map(({ text }) => identityOf(text)));
  const isNew = ({ quote }: Rule): boolean => !known.has(identityOf(quote));
  const stands = (rule: Rule): boolean => rule.isOwn && isNew(rule) && ['lasting', 'named'].includes(rule.kind);
  const recordFor = (rule: Rule): Constraint =>
    recordOf(rule.quote, resolveBans(rule.ban ? [rule.ban] : [], setting), {
      origin: 'prompt',
      lasts: stands(rule) ? 'session' : 'task',
      confirmed: !stands(rule) || rule.kind === 'lasting',
      turnId,
      folder,
      root,
    });

  const standing = rules.filter(stands);
  const task = rules.filter((rule) => rule.isOwn && !stands(rule));
  const offered = rules.filter(
    (rule) =>
      !stands(rule) && isNew(rule) && (rule.isOwn ? rule.kind === 'likely' : rule.ban || rule.kind === 'lasting'),
  );
  const [adopted, forTask] = [standing.slice(0, MAX_RULES).map(recordFor), task.slice(0, MAX_RULES).map(recordFor)];
  const { markOn, retires } = effectsOf(text, statements, found, setting);
  return {
    standing: adopted,
    task: forTask,
    suggested: offered.slice(0, MAX_SUGGESTED).map(({ quote }) => quote),
    marks: [...holding, ...adopted, ...forTask].map(markOn),
    retired: holding.filter(retires).map(({ id }) => id),
    tooMany: Math.max(standing.length, task.length) > MAX_RULES,
  };
}

/**
 * Outside the prompt box nobody saw what was pasted. The lines after the first are in doubt if they hold prose, and that
 * is announced, looks like a letter, or runs into a rule.
 */
function withoutDoubtful(text: string, statements: Statement[]): Statement[] {
  const firstLineEnd = endOfFirstLine(text);
  const later = statements.filter(({ isOwn, start }) => isOwn && start > firstLineEnd);
  const rules = later.length > 0 ? findRules(text, statements) : [];
  const lineOf = ({ start }: Span): number => text.lastIndexOf('\n', start) + 1;
  const instructs = (clause: Statement): boolean =>
    isOrder(clause.text) || LIST_ITEM.test(text.slice(lineOf(clause))) || rules.some((rule) => overlaps(rule, clause));
  const instructing = new Set(later.filter(instructs).map(({ sentence }) => sentence));
  const prose = later.filter(({ sentence }) => !instructing.has(sentence));
  const runsIntoRule = prose.some((clause) => rules.some((rule) => lineOf(rule) === lineOf(clause)));
  const isPaste = runsIntoRule || OF_A_LETTER.test(text) || ANNOUNCES.test(text.slice(0, firstLineEnd));
  if (prose.length === 0 || !isPaste) return statements;
  return statements.map((statement) => (statement.start > firstLineEnd ? { ...statement, isOwn: false } : statement));
}

function endOfFirstLine(text: string): number {
  return /^\s*.*/.exec(text)?.[0].length ?? 0;
}

function effectsOf(
  text: string,
  statements: Statement[],
  rules: Rule[],
  setting: PromptSetting,
): { markOn(rule: Constraint): Mark; retires(rule: Constraint): boolean } {
  const rest = statements.filter((statement) => !rules.some((rule) => overlaps(rule, statement)));
  // What may have been pasted permits nothing.
  const trustedTo = setting.pasted ? text.length : endOfFirstLine(text);
  const trusted = statements.filter(({ isOwn, start }) => isOwn && start < trustedTo);
  const said = rest.filter((statement) => trusted.includes(statement));
  const question = SAYS_YES.test(text) ? (sentencesOf(setting.lastMessage?.slice(-600) ?? '').at(-1) ?? '') : '';
  const offer = OFFERS.exec(question)?.[1] ?? '';
  const agreed = objectsOf(offer, setting);
  const permissions = [...permissionsIn(said, setting), ...(agreed ? [{ start: 0, end: 0, targets: agreed }] : [])];
  // "Allow once" quotes the refused call to the agent.
  const named = rest.filter((statement) => !statement.text.startsWith('>')).flatMap(({ words }) => words);
  const mentions = mentionsIn([...named, ...(question.endsWith('?') ? wordingOf(question).words : [])], setting);
  const isWithdrawn = retirementsIn(trusted);
  const latest = new Map(rules.filter(({ isOwn }) => isOwn).map((rule) => [identityOf(rule.quote), rule]));
  const proposed = setting.proposal?.lifts.filter(({ quote }) => spanOf(quote, text, statements)) ?? [];
  const proposedFor = (rule: Constraint): Proposal['lifts'] =>
    proposed.filter(({ constraint }) => identityOf(constraint) === identityOf(rule.text));
  const among = (some: Permission[], rule: Constraint): Targets | null =>
    forbiddenAmong(joinTargets(some.map(({ targets }) => targets)), rule);

  function markOn(rule: Constraint): Mark {
    const stated = latest.get(identityOf(rule.text));
    // The last words hold, but "update a.ts, and never touch a.ts again" must not block its own request.
    const from = stated && !rule.isReadOnly && !STARTS_LATER.test(stated.quote) ? stated.end : 0;
    const lifted =
      among(
        permissions.filter(({ start }) => start >= from),
        rule,
      ) ?? undefined;
    const isMentioned = rule.isReadOnly
      ? !stated || said.some((statement) => opensWithChange(statement.text))
      : stated
        ? among(permissions, rule) !== null && !lifted
        : proposedFor(rule).length > 0 || mentions(lifted ? narrowed(rule, { lifted }) : rule);
    return { id: rule.id, lifted, isMentioned: isMentioned && canBeChecked(rule), isRestated: stated !== undefined };
  }

  function retires(rule: Constraint): boolean {
    if (latest.has(identityOf(rule.text))) return false;
    if (rule.isReadOnly && rule.lasts === 'task' && opensWithChange(offer)) return true;
    // The small model's word is enough only where nothing is enforced.
    const isProposed = !canBeChecked(rule) && proposedFor(rule).some(({ forGood }) => forGood);
    return isProposed || isWithdrawn(rule, among(permissions, rule));
  }
  return { markOn, retires };
}

/** The start of a long text up to a sentence's end, and its last paragraph if that is short and outside a fence. */
function endsOf(text: string): string {
  if (text.length <= READ_AT_START + READ_AT_END) return text;
  const start = text.slice(0, READ_AT_START);
  const head = start.slice(
    0,
    Math.max(start.lastIndexOf('\n'), start.lastIndexOf('. ') + 1, start.lastIndexOf(', '), 0),
  );
  const last = /\n\r?\n((?:(?!\n\r?\n|```)[\s\S])+)$/.exec(text.slice(-READ_AT_END).trimEnd())?.[1];
  const isOpen = (part: string): boolean => part.split('```').length % 2 === 0;
  return last && !isOpen(text) ? `${head}${isOpen(head) ? '\n```' : ''}\n\n${last}` : head;
}

function distinct(rules: Rule[]): Rule[] {
  const seen = new Set<string>();
  return rules.filter(({ quote, isOwn }) => {
    const key = `${isOwn} ${identityOf(quote)}`;
    return !seen.has(key) && seen.add(key);
  });
}
