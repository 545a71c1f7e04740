// A rule forbids a path or a command only when that is its whole object. "Don't change the signatures in src/api.ts"
// names a file, but a change to that file proves nothing.
import { joinTargets, listTargets } from './narrow';
import type { Bans, Targets } from './record';
import { withCommands } from './typed-command';
import { patternsFor, type TypedAt } from './typed-path';
import { has, type Word, type Wording, without } from './words';

/** Its paths are as they were typed. */
export interface TypedBan extends Bans {
  /** It depends on something that code cannot see, such as "if the tests fail". */
  isConditional: boolean;
}

/** Over the roles of a rule's words: what leads up to its objects, the objects, and a verb that may follow them. */
const SHAPE =
  /^((?:(?:not|never|always|only|change|read|run|verb|closed|keep|except|byHand|or|pause) )*)((?:path|command) (?:(?:or |pause )+(?:path|command) )*)((?:(?:not|never|change|read|run|closed|keep|same) )*)(?=$|or|pause|remark|untilAsked|byHand|condition|except|(?<=run .*command )|(?<=command )path)/;
const NOTHING: Targets = { paths: [], commands: [] };
const READ_ONLY: TypedBan = { forbids: NOTHING, allows: NOTHING, isReadOnly: true, isConditional: false };
const EVERYTHING = /\b(?:anything|any files?|any changes|nada|rien|nichts|niente|nulla|niczego)\b|ничего|任何/;

export function banIn({ words: typed, language }: Wording): TypedBan | null {
  const meanwhile = typed.findIndex(({ key }, at) => at > 0 && key === 'while you');
  // Only beside "read" is "write" sure to be about a file: "never write tests" is not.
  const said = typed
    .slice(0, meanwhile < 0 ? undefined : meanwhile)
    .map(
      (word, at): Word => (word.key === 'write' && typed[at - 2]?.role === 'read' ? { ...word, role: 'change' } : word),
    );
  const words = without(withCommands(said), 'filler', 'folder', 'fromNowOn', 'forNow');
  const shape = SHAPE.exec(words.map(({ role }) => `${role} `).join(''));
  if (!shape) return forbidsAnyChange(said) ? READ_ONLY : null;
  const [lead = [], objects = [], closing = []] = shape
    .slice(1)
    .map((part) => words.splice(0, part.split(' ').length - 1));
  // In English, a verb after a path is about the path only in the passive: "vendor/ must not be changed".
  const verbs = [
    ...lead,
    ...closing.filter(({ role, key }) => language !== 'English' || !/change|read/.test(role) || key.startsWith('be ')),
  ];
  const isNegated = has(verbs, 'not', 'never');
  const isClosed = has(verbs, 'closed') || (has(verbs, 'keep') && has(verbs, 'same'));
  const named = targetsIn(objects);
  // "Only touch src/" and "don't touch anything outside src/" say where changes may be made.
  const confines = has(verbs, 'change') && (isNegated ? has(lead, 'except') : has(lead, 'only'));
  const forbids = isNegated ? !isClosed && (has(verbs, 'change', 'read') || named.paths.length === 0) : isClosed;
  if (!confines && (!forbids || has(lead, 'only', 'except'))) return null;

  // In "don't commit a.ts" the command has an object, and only that is forbidden.
  const committed = named.commands.join() === 'git commit' ? targetsIn(words.splice(0, lengthOfList(words))) : NOTHING;
  const byVerb = ({ paths, commands }: Targets): Targets => {
    if (committed.paths.length > 0) return { ...NOTHING, commits: paths };
    return has(verbs, 'read')
      ? { paths: has(verbs, 'change') ? paths : [], commands, reads: paths }
      : { paths, commands };
  };
  const remark = words.findIndex(({ role }) => role === 'remark' || role === 'untilAsked');
  const tail = words.slice(0, remark < 0 ? undefined : remark);
  const except = tail.findIndex(({ role }) => role === 'except');
  const exceptions = except < 0 ? NOTHING : targetsIn(withCommands([...lead, ...tail.slice(except + 1)]));
  const isUnclear = except >= 0 && (confines || listTargets(exceptions).length === 0);
  // "Never edit package.json or run npm install"
  const more =
    /^n?or$/.test(tail[0]?.key ?? '') && except < 0 && banIn({ language, words: [...lead.slice(0, 1), ...tail] });
  return {
    forbids: confines ? NOTHING : joinTargets([byVerb(joinTargets([named, committed])), more ? more.forbids : NOTHING]),
    allows: confines ? named : byVerb(exceptions),
    byHandOnly: has([...lead, ...tail], 'byHand'),
    isConditional:
      isUnclear ||
      // "Don't commit those screenshots" is about some commits only.
      (named.commands.length > 0 && /^(?:it|that|this|those|these)$/.test(words[0]?.key ?? '')) ||
      has(tail, 'condition', 'not') ||
      has(tail.slice(0, 1), 'unknown', 'path', 'verb', 'change', 'read', 'run') ||
      closing.some(({ key }) => key === 'without'),
  };
}

/** What some bans forbid and allow together, as patterns from the project's root. */
export function resolveBans(typed: TypedBan[], typedAt: TypedAt): Bans {
  const patterns = (paths: string[] = []): string[] => paths.flatMap((path) => patternsFor(path, typedAt));
  const resolved = (all: Targets[]): Targets => {
    const { paths, commands, reads, commits } = joinTargets(all);
    return joinTargets([{ paths: patterns(paths), commands, reads: patterns(reads), commits: patterns(commits) }]);
  };
  const bans = typed.filter(({ isConditional }) => !isConditional);
  const forbids = resolved(bans.map((ban) => ban.forbids));
  // An allowed path is an exception where a path is forbidden and a confinement where none is, so the two cannot mix.
  const allowing = bans.filter((ban) => ban.forbids.paths.length > 0 === forbids.paths.length > 0);
  const byHandOnly = forbids.paths.length > 0 && bans.some((ban) => ban.byHandOnly);
  const isReadOnly = bans.some((ban) => ban.isReadOnly);
  const allows = resolved(allowing.map((ban) => ban.allows));
  return { forbids, allows, ...(byHandOnly && { byHandOnly }), ...(isReadOnly && { isReadOnly }) };
}

/** "Don't change anything", with no word that narrows it, as "else" would. */
function forbidsAnyChange(words: Word[]): boolean {
  const said = without(words, 'filler', 'pause', 'or', 'forNow', 'fromNowOn');
  const isBare = without(said, 'not', 'never', 'change').length === 0;
  const isNegated = has(said, 'not', 'never') && has(said, 'change');
  return isBare && isNegated && EVERYTHING.test(words.map(({ key }) => key).join(' '));
}

/** How many of the first words are a list of paths. */
function lengthOfList(words: Word[]): number {
  const end = words.findIndex(({ role }, at) => role !== 'path' && (at === 0 || !/^(?:or|pause)$/.test(role)));
  return words.slice(0, end < 0 ? undefined : end).findLastIndex(({ role }) => role === 'path') + 1;
}

function targetsIn(words: Word[]): Targets {
  const textsOf = (wanted: Word['role']): string[] =>
    words.filter(({ role }) => role === wanted).map(({ text }) => text);
  return { paths: textsOf('path'), commands: textsOf('command') };
}
