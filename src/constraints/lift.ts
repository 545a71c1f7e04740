// What a prompt does to a constraint that stands: it lifts some of it for the task, retires it, or only mentions it.
import { withoutLeadIn } from '../text/clauses';
import { canBeChecked } from './check';
import { forbidsPath } from './match';
import { joinTargets, listTargets } from './narrow';
import { PERMITS } from './permission';
import type { Bans, Constraint, Targets } from './record';
import type { Statement } from './statements';
import { patternsFor, type TypedAt } from './typed-path';
import { has, type Word, wordingOf } from './words';

const WITHDRAWS =
  /^(?:(?:forget|drop|lift|remove) (?:what i said|(?:the|my|that) (?:rule|constraint|restriction|ban)) (?:about|on|against)|you no longer (?:need|have) to) (.+)|(.+) (?:is|are) no longer (?:off[- ]limits|frozen)$/i;
const FILE_KINDS = ['paths', 'reads', 'commits'] as const;

/** Those of `things` that the rule forbids. Null if there is none. */
export function forbiddenAmong(things: Targets, rule: Bans): Targets | null {
  const files = FILE_KINDS.map((kind) => ({
    paths: [],
    commands: [],
    [kind]: (things[kind] ?? []).filter((pattern) => forbidsFile(rule, kind, pattern)),
  }));
  const isForbidden = (command: string): boolean =>
    rule.isReadOnly === true || rule.forbids.commands.some((forbidden) => holdsAll(wordsOf(command), forbidden));
  const found = joinTargets([...files, { paths: [], commands: things.commands.filter(isForbidden) }]);
  return listTargets(found).length > 0 ? found : null;
}

/** Whether the words name a file or a command of a rule, in whatever sense. They are read once, for many rules. */
export function mentionsIn(words: Word[], typedAt: TypedAt): (rule: Bans) => boolean {
  const names = new Set(words.filter(({ role }) => role === 'path').map(({ text }) => text));
  const paths = [...names].flatMap((name) => patternsFor(name, typedAt));
  const typed = [...new Set(words.flatMap(({ key }) => wordsOf(key)))];
  return (rule) =>
    // People leave "git" out.
    rule.forbids.commands.some((command) => holdsAll(typed, command.replace(/^git (?=\w)/, ''))) ||
    FILE_KINDS.some((kind) => paths.some((pattern) => forbidsFile(rule, kind, pattern)));
}

/** "Forget the rule about X", or "you can edit X now" where X is all that the rule is about. */
export function retirementsIn(said: Statement[]): (rule: Constraint, lifted: Targets | null) => boolean {
  const isHedged = said.some(({ words }) => has(words, 'forNow', 'condition'));
  const clauses = isHedged ? [] : said.filter(({ isQuestion }) => !isQuestion).map(({ text }) => withoutLeadIn(text));
  const withdrawn = clauses.flatMap((text) => WITHDRAWS.exec(text)?.slice(1).filter(Boolean) ?? []).map(topicOf);
  const permitted = clauses
    .filter((text) => PERMITS.test(text) && /^from now on\b|\bnow$/i.test(text))
    .map((text) => topicOf(text.replace(PERMITS, '').replace(/(?: from now on| now)$/i, '')));
  return (rule, lifted) => {
    if (withdrawn.length + permitted.length === 0) return false;
    const topic = topicOf(rule.text);
    const isAboutIt = (other: string[]): boolean => other.length > 0 && other.every((key) => topic.includes(key));
    const isAllOfIt = (other: string[]): boolean => isAboutIt(other) && other.length === topic.length;
    // Of a rule about several things, one can be lifted but not withdrawn.
    const hasSeveral = canBeChecked(rule) && has(wordingOf(rule.text).words, 'or');
    if (withdrawn.some(hasSeveral ? isAllOfIt : isAboutIt)) return true;
    // "You can push now" is the leave that "never push" waits for.
    const waitsForLeave = rule.forbids.commands.length > 0 || has(wordingOf(rule.text).words, 'untilAsked');
    return !waitsForLeave && (lifted !== null || !canBeChecked(rule)) && permitted.some(isAllOfIt);
  };
}

function forbidsFile(rule: Bans, kind: (typeof FILE_KINDS)[number], pattern: string): boolean {
  const [forbidden = [], allowed = []] = [rule.forbids[kind], rule.allows[kind]];
  if (kind !== 'paths' && forbidden.length === 0) return false;
  const path = pattern.replaceAll('**/', '').replace(/^\/|\/$/g, '');
  const of = (paths: string[]): Targets => ({ paths, commands: [] });
  const bans = { forbids: of(kind === 'paths' && rule.isReadOnly ? ['**'] : forbidden), allows: of(allowed) };
  // People leave out the folders of a file that they have named before.
  const endsWithIt = (each: string): boolean => each.toLowerCase().endsWith(`/${pattern.toLowerCase()}`);
  return forbidsPath(bans, [path]) || (forbidden.some(endsWithIt) && !allowed.includes(pattern));
}

function holdsAll(words: string[], command: string): boolean {
  return wordsOf(command).every((word) => words.includes(word));
}

function wordsOf(line: string): string[] {
  return line.toLowerCase().match(/\w+(?:[.:]\w+)*/g) ?? [];
}

/** The words that say what a rule is about. */
function topicOf(text: string): string[] {
  const { words } = wordingOf(text);
  const end = words.findIndex(({ role }) => role === 'untilAsked');
  return words
    .slice(0, end < 0 ? undefined : end)
    .filter((word) => has([word], 'unknown', 'path'))
    .map(({ key }) => key.replace(/^\.\/|\/$/g, ''));
}
