// What the small model says about a prompt's rules. It is plain data, and none of it is believed until it is checked.
import * as z from 'zod';
import type { Span } from '../text/pasted';
import type { TypedBan } from './bans';
import { MAX_CONSTRAINT_LENGTH } from './derive';
import { findRules, type Rule } from './find';
import { overlaps, type Statement } from './statements';
import { has, wordingOf } from './words';

export const ProposedRule = z.object({
  quote: z.string(),
  /** `always` where the wording says so, `maybe` where it may be meant to outlast the task. */
  lasts: z.enum(['task', 'maybe', 'always']),
  paths: z.array(z.string()),
  commands: z.array(z.string()),
});
export type ProposedRule = z.infer<typeof ProposedRule>;

export const Proposal = z.object({
  rules: z.array(ProposedRule),
  /** `constraint` is the text of a standing one, and `quote` the words that lift or retire it. */
  lifts: z.array(z.object({ constraint: z.string(), quote: z.string(), forGood: z.boolean() })),
});
export type Proposal = z.infer<typeof Proposal>;

/** The model's rules, and those of `found` that it did not speak of. */
export function withProposedRules(
  found: Rule[],
  proposed: ProposedRule[],
  text: string,
  statements: Statement[],
): Rule[] {
  const checked: Rule[] = [];
  for (const each of proposed) {
    const span = spanOf(each.quote, text, statements);
    if (span && statements.some((statement) => statement.isQuestion && overlaps(statement, span))) continue;
    if (!span || checked.some((rule) => overlaps(rule, span))) continue;
    const known = found.find((rule) => overlaps(rule, span));
    // The rules have the surer reading of a sentence that they know, and the model's quote may have lost its "never".
    if (known && (each.lasts === 'maybe' || known.start < span.start) && (known.ban || known.kind !== 'likely'))
      continue;
    checked.push(ruleFrom(each, span, text, known));
  }
  const others = found.filter((rule) => !checked.some((each) => overlaps(each, rule)));
  return [...checked, ...others].sort((first, second) => first.start - second.start);
}

/** Where the user says these words themselves: not in a paste or a quotation. */
export function spanOf(quote: string, text: string, statements: Statement[]): Span | null {
  const words = quote.trim().replace(/[.。]$/, '');
  if (words === '' || words.length > MAX_CONSTRAINT_LENGTH) return null;
  for (let start = text.indexOf(words); start >= 0; start = text.indexOf(words, start + words.length)) {
    const span = { start, end: start + words.length };
    const around = statements.filter((statement) => overlaps(statement, span));
    const isQuoted = around.some((each) => each.words.some((word) => word.quote && word.text.includes(words)));
    if (around.length > 0 && !isQuoted && around.every(({ isOwn }) => isOwn)) return span;
  }
  return null;
}

function ruleFrom(proposed: ProposedRule, span: Span, text: string, known: Rule | undefined): Rule {
  const quote = text.slice(span.start, span.end);
  const ban = known?.ban ?? findRules(quote)[0]?.ban ?? checkedBan(proposed, quote);
  const isNamed = ban !== null && ban.forbids.paths.length + ban.forbids.commands.length > 0;
  const kinds = { task: 'task', maybe: isNamed ? 'named' : 'likely', always: 'lasting' } as const;
  return { ...span, quote, ban, kind: kinds[proposed.lasts], isOwn: true };
}

/** A path or a command counts only if it is in the quote, whole. People leave "git" out. */
function checkedBan({ paths, commands }: ProposedRule, quote: string): TypedBan | null {
  const forbids = {
    paths: paths.map((path) => path.trim()).filter((path) => holdsWhole(quote, path) && !isOnlyThePlace(quote, path)),
    commands: commands
      .map((command) => command.trim())
      .filter((command) => holdsWhole(quote, command.replace(/^git /, ''))),
  };
  if (forbids.paths.length + forbids.commands.length === 0) return null;
  return { forbids, allows: { paths: [], commands: [] }, isConditional: false };
}

/** "Never change the signatures in src/api.ts" leaves the rest of that file open. */
function isOnlyThePlace(quote: string, path: string): boolean {
  const { words } = wordingOf(quote.slice(0, quote.indexOf(path)).replace(/`$/, ''));
  const verb = words.findIndex(({ role }) => role === 'change');
  return verb >= 0 && has(words.slice(verb), 'unknown') && /^(?:in|of)$/.test(words.at(-1)?.key ?? '');
}

/** `src` is not whole in `src/a.ts`. */
function holdsWhole(text: string, part: string): boolean {
  const at = part === '' ? -1 : text.indexOf(part);
  return at >= 0 && !/[\w./-]$/.test(text.slice(0, at)) && !/^[./-]?[\w*]/.test(text.slice(at + part.length));
}
