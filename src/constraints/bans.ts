// A rule forbids a path or a command only when that is its whole object. "Don't change the signatures in src/api.ts"
// names a file, but a change to that file proves nothing.
import { ENGLISH } from './languages';
import { commandAt, gitVerbAt } from './typed-command';
import { isUsualName, isWrittenAsPath } from './typed-path';
import { after, has, type Word, type Wording } from './words';

/** Paths and commands as they were typed. */
export interface Named {
  paths: string[];
  commands: string[];
}

export interface TypedBan {
  forbids: Named;
  allows: Named;
  /** It depends on something that code cannot see, such as "by hand" or "if the tests fail". */
  isConditional: boolean;
}

interface Objects extends Named {
  rest: Word[];
}

const NOTHING: Named = { paths: [], commands: [] };
const SMALL_WORDS: Word['role'][] = ['filler', 'folder', 'pause', 'or', 'never', 'not', 'fromNowOn', 'forNow'];
const BEFORE_OBJECT: Word['role'][] = [...SMALL_WORDS, 'always', 'only', 'change', 'run', 'use', 'act', 'closed'];
const PRONOUN = /^(?:it|them|that|this|that file|this file)$/;

/** `antecedent` is the path that "it" stands for. */
export function banIn({ words, language }: Wording, antecedent: string | null = null): TypedBan | null {
  const start = words.findIndex((word, index) => isPathAt(words, index) || !BEFORE_OBJECT.includes(word.role));
  if (start < 0) return null;
  const [lead, body] = [words.slice(0, start), words.slice(start)];
  const isCommand = !has(lead, 'change', 'closed') && (has(lead, 'run', 'use') || gitVerbAt(body) !== null);
  const objectsIn = (list: Word[]): Objects => (isCommand ? commandsIn(list, has(lead, 'run')) : pathsIn(list));
  const pointsBack = antecedent !== null && PRONOUN.test(body[0]?.key ?? '');
  const { rest, ...named } = pointsBack ? { paths: [antecedent], commands: [], rest: body.slice(1) } : objectsIn(body);
  if (named.paths.length + named.commands.length === 0) return null;

  // The verb may follow its object: "vendor/ must not be changed", "config.yml niemals ändern".
  const verbFollows = !isCommand && !has(lead, 'change', 'closed');
  const tail = after(rest, ...(verbFollows ? BEFORE_OBJECT : SMALL_WORDS));
  const closing = rest.slice(0, rest.length - tail.length);
  const verbs = verbFollows || language !== ENGLISH ? [...lead, ...closing] : lead;
  if (verbFollows && language === ENGLISH && !closing.some(isPassive)) return null;
  const isNegated = has(verbs, 'not', 'never');
  const isOnly = !isNegated && !isCommand && has(verbs, 'only') && has(verbs, 'change');
  const isBan = isNegated ? !has(verbs, 'only', 'closed') && (isCommand || has(verbs, 'change')) : has(verbs, 'closed');
  if (!isBan && !isOnly) return null;

  const ban = { forbids: isOnly ? NOTHING : named, allows: isOnly ? named : NOTHING, isConditional: false };
  const remark = tail.findIndex(({ role }) => role === 'remark' || role === 'untilAsked');
  const qualifiers = remark < 0 ? tail : tail.slice(0, remark);
  if (has(qualifiers, 'condition', 'not') || closing.some(({ key }) => key === 'without')) {
    return { ...ban, isConditional: true };
  }
  const except = qualifiers.findIndex(({ role }) => role === 'except');
  if (except >= 0) {
    const { rest: _, ...allows } = objectsIn(after(qualifiers.slice(except + 1), 'filler'));
    const isUnderstood = !isOnly && allows.paths.length + allows.commands.length > 0;
    return isUnderstood ? { ...ban, allows } : { ...ban, isConditional: true };
  }
  const isWhole = qualifiers.length === 0 || has(closing, 'pause', 'or') || (verbFollows && has(closing, 'closed'));
  if (isWhole || (!isCommand && !language.partFollows)) return ban;
  // "Don't run migrate.sh on staging" still names the command.
  return isCommand && has(lead, 'run') ? { ...ban, isConditional: true } : null;
}

/** "Don't touch anything outside src/" and "change nothing except a.ts" say where changes may be made. */
export function confinementIn({ words }: Wording): TypedBan | null {
  const rest = after(words, ...BEFORE_OBJECT);
  const lead = words.slice(0, words.length - rest.length);
  if (rest[0]?.role !== 'except' || !has(lead, 'change') || !has(lead, 'not', 'never')) return null;
  const { paths, rest: tail } = pathsIn(after(rest.slice(1), 'filler'));
  const isWhole = paths.length > 0 && !has(after(tail, ...SMALL_WORDS).slice(0, 1), null, 'condition', 'except');
  return isWhole ? { forbids: NOTHING, allows: { paths, commands: [] }, isConditional: false } : null;
}

/** A path by its form, by a usual name, or by the word "folder" next to it. */
export function isPathAt(words: Word[], index: number): boolean {
  const word = words[index];
  if (!word || word.role !== null) return false;
  const isCalledFolder = words[index + 1]?.role === 'folder' || words[index - 1]?.role === 'folder';
  if (isWrittenAsPath(word.text))
    return word.quote !== null ? !/ -|^\S+ \.\//.test(word.text) : !/['’]s$/.test(word.text);
  return (
    isUsualName(word.text) ||
    (isCalledFolder && /^[\w.-]+$/.test(word.text) && !/^(?:other|same|root|parent|current)$/.test(word.key))
  );
}

function isPassive({ role, key }: Word): boolean {
  return role === 'closed' || (role === 'change' && key.startsWith('be '));
}

function pathsIn(words: Word[]): Objects {
  const { items, rest } = listIn(words, (from) =>
    isPathAt(words, from) ? { items: [words[from]?.text ?? ''], length: 1 } : null,
  );
  return { paths: items, commands: [], rest };
}

function commandsIn(words: Word[], isRun: boolean): Objects {
  const { items, rest } = listIn(words, (from) => {
    const found = gitVerbAt(words.slice(from)) ?? commandAt(words.slice(from), isRun);
    return found && { items: found.commands, length: found.length };
  });
  return { paths: [], commands: items, rest };
}

/** "a, b or the c folder" */
function listIn(
  words: Word[],
  itemAt: (index: number) => { items: string[]; length: number } | null,
): { items: string[]; rest: Word[] } {
  const items: string[] = [];
  let end = 0;
  for (let from = 0, item = itemAt(0); item; item = itemAt(from)) {
    const next = words[from + item.length];
    // In "a.ts and b.ts exports", or "a.ts, b.ts is fine", the last is no item of the list.
    if (items.length > 0 && next && (next.role === null || /^(?:is|are)$/.test(next.key))) {
      if (!has(words.slice(from), 'closed')) break;
    }
    items.push(...item.items);
    end = from + item.length;
    from = words.length - after(words.slice(end), 'filler', 'folder', 'pause', 'or').length;
    if (!has(words.slice(end, from), 'pause', 'or')) break;
  }
  return { items, rest: words.slice(end) };
}
