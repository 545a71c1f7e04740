// What one prompt does to the constraints: what it adds, for how long, and what it lifts or retires.
import { isOrder } from '../text/clauses';
import { sentencesOf } from '../text/sentences';
import { resolveBans } from './bans';
import { findRules, type Rule } from './find';
import { type Effect, effectsOf } from './lift';
import { type Proposal, spanOf, withProposedRules } from './proposal';
import { type Constraint, identityOf, MAX_CONSTRAINT_LENGTH, recordOf } from './record';
import { isForbidden, requestOf } from './requests';
import { type Statement, statementsOf } from './statements';
import type { TypedAt } from './typed-path';

export interface PromptSetting extends TypedAt {
  /** All that hold now, the task's and the project's included. */
  standing: Constraint[];
  turnId: string | null;
  proposal?: Proposal | null;
  /** The agent's latest message. A yes to its "Shall I push?" lifts "never push without asking". */
  lastMessage?: string | null;
}

export interface PromptConstraints {
  /** To adopt without asking. Only those with lasting wording are confirmed. */
  standing: Constraint[];
  /** They hold, and are enforced, for this task alone. */
  task: Constraint[];
  /** Quotes to offer. */
  suggested: string[];
  /** Ids of the constraints that do not hold in this turn. One may be of this prompt's own `standing`. */
  lifted: string[];
  retired: string[];
  /** The prompt had more rules than are taken from one prompt. */
  tooMany: boolean;
}

const MAX_RULES = 20;
const MAX_SUGGESTED = 3;
/** People put their own words before or after a long paste, so only its ends are read. */
const READ_AT_START = 6000;
const READ_AT_END = 1000;
const STARTS_LATER = /\b(?:again|any ?more|from (?:now|then) on|going forward|future)\b/i;
const SAYS_YES =
  /^\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|go ahead|do it|please do|s[ií]|sim|oui|ja|tak|да|好的?|可以|はい)(?:$|[\s.,!，。](?!.*\b(?:not?|don'?t|but)\b))/i;

/** `ownWords` is what the user typed, without attachments and piped text. */
export function readPrompt(ownWords: string, setting: PromptSetting): PromptConstraints {
  const { proposal, turnId, folder, root } = setting;
  const text = endsOf(ownWords);
  const statements = statementsOf(text);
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
  const effectOn = allEffectsOf(text, statements, setting);
  const effects = holding.map((constraint) => ({ id: constraint.id, effect: effectOn(constraint) }));
  const idsOf = (wanted: Effect): string[] => effects.filter(({ effect }) => effect === wanted).map(({ id }) => id);
  // "Update a.ts, and never touch a.ts again" must not block its own request.
  const startsLater = (rule: Rule): boolean => {
    const earlier = statements.filter(({ end }) => end <= rule.start);
    return STARTS_LATER.test(rule.quote) && effectsOf(earlier, setting)(recordFor(rule)) !== null;
  };
  const adopted = standing.slice(0, MAX_RULES);
  return {
    standing: adopted.map(recordFor),
    task: task.slice(0, MAX_RULES).map(recordFor),
    suggested: offered.slice(0, MAX_SUGGESTED).map(({ quote }) => quote),
    lifted: [...idsOf('lifted'), ...adopted.filter(startsLater).map((rule) => recordFor(rule).id)],
    retired: idsOf('retired'),
    tooMany: Math.max(standing.length, task.length) > MAX_RULES,
  };
}

/** By the rules, by the small model, and by a yes to the agent's question. */
function allEffectsOf(
  text: string,
  statements: Statement[],
  setting: PromptSetting,
): (constraint: Constraint) => Effect {
  const effectByRules = effectsOf(statements, setting);
  const lifts = setting.proposal?.lifts.filter(({ quote }) => spanOf(quote, text, statements)) ?? [];
  const agreedTo = SAYS_YES.test(text) ? sentencesOf(setting.lastMessage?.slice(-600) ?? '') : [];
  const agreed = requestOf(agreedTo.findLast((sentence) => sentence.endsWith('?')) ?? '', setting);
  return (constraint) => {
    const proposed = lifts.find((lift) => identityOf(lift.constraint) === identityOf(constraint.text));
    const byRules = effectByRules(constraint);
    // Asking for the forbidden thing does not retire its rule, whatever the model says.
    const retires = byRules === 'retired' || (proposed?.forGood && !(byRules === 'lifted' && isOrder(proposed.quote)));
    // A project's constraint goes only when its line is taken out of the file.
    if (retires && constraint.lasts !== 'project') return 'retired';
    return byRules || proposed || isForbidden(agreed, constraint) ? 'lifted' : null;
  };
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
