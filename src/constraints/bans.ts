// A rule forbids a path or a command only when that is its whole object. "Don't change the signatures in src/api.ts"
// names a file, but a change to that file proves nothing.
import { unique } from '../text/lists';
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
  /^((?:(?:not|never|always|only|change|run|verb|closed|keep|except|byHand|or|pause) )*)((?:path|command) (?:(?:or |pause )+(?:path|command) )*)((?:(?:not|never|change|run|closed|keep|same) )*)(?=$|or|pause|remark|untilAsked|byHand|condition|except|(?<=run .*command ))/;
const NOTHING: Targets = { paths: [], commands: [] };

export function banIn({ words: typed, language }: Wording): TypedBan | null {
  const words = without(withCommands(typed), 'filler', 'folder', 'fromNowOn', 'forNow');
  const shape = SHAPE.exec(words.map(({ role }) => `${role} `).join(''));
  if (!shape) return null;
  const [lead = [], objects = [], closing = []] = shape
    .slice(1)
    .map((part) => words.splice(0, part.split(' ').length - 1));
  // In English, a verb after a path is about the path only in the passive: "vendor/ must not be changed".
  const verbs = [
    ...lead,
    ...closing.filter(({ role, key }) => language !== 'English' || role !== 'change' || key.startsWith('be ')),
  ];
  const isNegated = has(verbs, 'not', 'never');
  const isClosed = has(verbs, 'closed') || (has(verbs, 'keep') && has(verbs, 'same'));
  const named = targetsIn(objects);
  // "Only touch src/" and "don't touch anything outside src/" say where changes may be made.
  const confines = has(verbs, 'change') && (isNegated ? has(lead, 'except') : has(lead, 'only'));
  const forbids = isNegated ? !isClosed && (has(verbs, 'change') || named.paths.length === 0) : isClosed;
  if (!confines && (!forbids || has(lead, 'only', 'except'))) return null;

  const remark = words.findIndex(({ role }) => role === 'remark' || role === 'untilAsked');
  const tail = words.slice(0, remark < 0 ? undefined : remark);
  const except = tail.findIndex(({ role }) => role === 'except');
  const exceptions = except < 0 ? NOTHING : targetsIn(withCommands([...lead, ...tail.slice(except + 1)]));
  const isUnclear = except >= 0 && (confines || exceptions.paths.length + exceptions.commands.length === 0);
  // "Never edit package.json or run npm install"
  const more =
    /^n?or$/.test(tail[0]?.key ?? '') && except < 0 && banIn({ language, words: [...lead.slice(0, 1), ...tail] });
  return {
    forbids: confines ? NOTHING : joined([named, more ? more.forbids : NOTHING]),
    allows: confines ? named : exceptions,
    byHandOnly: has([...lead, ...tail], 'byHand'),
    isConditional:
      isUnclear ||
      has(tail, 'condition', 'not') ||
      has(tail.slice(0, 1), 'unknown', 'path', 'verb', 'change', 'run') ||
      closing.some(({ key }) => key === 'without'),
  };
}

/** What some bans forbid and allow together, as patterns from the project's root. */
export function resolveBans(typed: TypedBan[], typedAt: TypedAt): Bans {
  const resolved = ({ paths, commands }: Targets): Targets => ({
    paths: unique(paths.flatMap((path) => patternsFor(path, typedAt))),
    commands,
  });
  const bans = typed.filter(({ isConditional }) => !isConditional);
  const forbids = resolved(joined(bans.map((ban) => ban.forbids)));
  // An allowed path is an exception where a path is forbidden and a confinement where none is, so the two cannot mix.
  const allowing = bans.filter((ban) => ban.forbids.paths.length > 0 === forbids.paths.length > 0);
  const byHandOnly = forbids.paths.length > 0 && bans.some((ban) => ban.byHandOnly);
  return { forbids, allows: resolved(joined(allowing.map((ban) => ban.allows))), ...(byHandOnly && { byHandOnly }) };
}

function targetsIn(words: Word[]): Targets {
  const textsOf = (wanted: Word['role']): string[] =>
    words.filter(({ role }) => role === wanted).map(({ text }) => text);
  return { paths: textsOf('path'), commands: textsOf('command') };
}

function joined(all: Targets[]): Targets {
  return { paths: all.flatMap(({ paths }) => paths), commands: unique(all.flatMap(({ commands }) => commands)) };
}
