// What a prompt permits: the things that an explicit permission or an order names as the direct object of its verb.
// Whatever is not read here lifts nothing, and costs the user one question.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { phrases, wordSet } from '../text/cues';
import type { Span } from '../text/pasted';
import type { Targets } from './record';
import type { Statement } from './statements';
import { withCommands } from './typed-command';
import { isUsualName, patternsFor, type TypedAt } from './typed-path';
import { has, type Word, type Wording, without, wordingOf } from './words';

export interface Permission extends Span {
  targets: Targets;
}

export const PERMITS =
  /^(?:(?:yes|just this once|this time|for now|from now on),? )?(?:you (?:can|may)(?: now)?|(?:feel free|you(?: are|['’]re) (?:allowed|free)|it(?: is|['’]?s) (?:ok|okay|fine)) to) /i;
/** Besides the verbs that a ban on changes is made with. */
const WRITES = wordSet('delete remove create rename fix format regenerate replace revert');
/** After one of these the object is complete: "update a.ts to…", but not "update the a.ts section of…". */
const ENDS_THE_OBJECT = /^(?:to|with|now|again|first|too|please|just|for me)\b/;
/** "Push it" is about git, and "push the button" is not. */
const OF_GIT = wordSet('it this that them everything changes fix branch');
/** In "add a script that tags and pushes", the clauses that follow may be about the script. */
const DESCRIBES = phrases('that which should');
const SHORT_REMARK_WORDS = 2;

/** `said` holds no clause of a rule. */
export function permissionsIn(said: Statement[], typedAt: TypedAt): Permission[] {
  return sentencesIn(said)
    .filter((sentence) => !sentence.some(qualifies))
    .flatMap((sentence) => {
      let verb = '';
      return sentence.flatMap(({ text, words, start, end, isQuestion }, at) => {
        const order = withoutLeadIn(withoutLeadIn(text).replace(PERMITS, ''));
        const isMeant = PERMITS.test(withoutLeadIn(text)) || sentence.slice(0, at).every(leadsIntoOrder);
        const isAsked = isQuestion && !/^(?:can|could|would|will) you\b/i.test(sentence[0]?.text ?? '');
        // "Update a.ts and b.ts" says its verb once.
        const isItem = without(words, 'filler', 'or', 'pause', 'path').length === 0;
        const targets = isMeant && !isAsked ? objectsOf(isItem ? `${verb} ${text}` : order, typedAt) : null;
        if (!isItem) verb = targets ? (order.split(' ')[0] ?? '') : '';
        return targets ? { start, end, targets } : [];
      });
    });
}

/** What an order, which starts with its verb, acts on directly. */
export function objectsOf(order: string, typedAt: TypedAt): Targets | null {
  const wording = wordingOf(order);
  const [verb, ...rest] = without(wording.words, 'forNow', 'pause');
  if (!verb) return null;
  const files = (): string[] =>
    pathsIn({ ...wording, words: rest }, verb).flatMap((path) => patternsFor(path, typedAt));
  if (writes(verb)) return unlessEmpty({ paths: files(), commands: [] });
  if (verb.role === 'read') return unlessEmpty({ paths: [], commands: [], reads: files() });

  const run: Word = { text: 'run', key: 'run', role: verb.role === 'run' ? 'run' : 'not' };
  const [, command, ...after] = withCommands(verb.role === 'run' ? [verb, ...rest] : [run, verb, ...rest]);
  if (command?.role !== 'command') return null;
  // Without "run", a longer command line may be a subject: "git push fails".
  if (verb.role !== 'run' && command.text.startsWith(verb.text) && command.text.split(' ').length > 2) return null;
  const commands = [command.text.replace(/ (?:now|first|too)$/, '')];
  const commits = verb.key === 'commit' ? files() : [];
  if (commits.length > 0) return { paths: [], commands, commits };
  const [object, ...tail] = after.slice(Number(/^(?:the|my|your)$/.test(after[0]?.key ?? '')));
  const isWhole = endsObject(after) || (OF_GIT.has(object?.key ?? '') && endsObject(tail));
  return isWhole ? { paths: [], commands } : null;
}

/** Whether a clause orders a change, to whatever. */
export function opensWithChange(clause: string): boolean {
  const [verb] = wordingOf(withoutLeadIn(clause)).words;
  return verb !== undefined && (writes(verb) || /^(?:add|write|apply|implement)$/.test(verb.key));
}

function writes(verb: Word): boolean {
  return has([verb], 'change', 'request') || WRITES.has(verb.key);
}

function pathsIn({ words, language }: Wording, verb: Word): string[] {
  const isArticle = ({ role, key }: Word): boolean =>
    role === 'folder' || (role === 'filler' && (language !== 'English' || /^(?:the|our|my|files?)$/.test(key)));
  const said = words.filter((word) => !isArticle(word));
  const end = said.findIndex(({ role }) => role !== 'path' && role !== 'or');
  const paths = without(said.slice(0, end < 0 ? undefined : end), 'or').map(({ text }) => text);
  if (language === 'English' && end >= 0 && !endsObject(said.slice(end))) return [];
  // "Fix the tests" may well mean the code that they test.
  return paths.filter((path) => verb.key !== 'fix' || !isUsualName(path));
}

function endsObject(after: Word[]): boolean {
  return after.length === 0 || ENDS_THE_OBJECT.test(after.map(({ key }) => key).join(' '));
}

function unlessEmpty(targets: Targets): Targets | null {
  return targets.paths.length + (targets.reads?.length ?? 0) > 0 ? targets : null;
}

function qualifies({ words }: Statement): boolean {
  return has(words, 'condition', 'untilAsked', 'except', 'not', 'never') || words.some(({ key }) => key === 'not');
}

function leadsIntoOrder({ text, words }: Statement): boolean {
  const aims = [...text.matchAll(/\bto (?=(\w+))/gi)].some(([, next = '']) => isOrder(next));
  return words.length <= SHORT_REMARK_WORDS || (isOrder(text.replace(PERMITS, '')) && !DESCRIBES.test(text) && !aims);
}

function sentencesIn(said: Statement[]): Statement[][] {
  const sentences = new Map<number, Statement[]>();
  for (const clause of said) sentences.set(clause.sentence, [...(sentences.get(clause.sentence) ?? []), clause]);
  return [...sentences.values()];
}
