// A constraint as one line of a file. Where its words alone would give other bans, as after a correction by hand, the
// line ends with them: `Keep the config stable [no-change "config/", may-change "config/dev.yml"]`.
import { isDeepStrictEqual } from 'node:util';
import { constraintFrom, type Source } from './derive';
import { joinTargets, KINDS } from './narrow';
import type { Bans, Constraint, Targets } from './record';

const VERBS = { paths: 'change', commands: 'run', reads: 'read', commits: 'commit' };
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-f]{4})*"`;
const PART = `(?:(?:no|may)-(?:change|run|read|commit)(?: ${QUOTED})+|by-hand|read-only|only-told)`;
const ENDING = new RegExp(String.raw` \[(${PART}(?:, ${PART})*)\]$`);

export function lineOf(constraint: Constraint): string {
  const { text, origin, lasts, confirmed, turnId } = constraint;
  const parts = partsOf(constraint);
  const derived = constraintFrom(text, { origin, lasts, confirmed, turnId, folder: '' });
  return isDeepStrictEqual(parts, partsOf(derived)) ? text : `${text} [${parts.join(', ') || 'only-told'}]`;
}

export function constraintOfLine(line: string, source: Source): Constraint {
  const ending = ENDING.exec(line);
  if (!ending) return constraintFrom(line, source);
  const parts = [...(ending[1] ?? '').matchAll(new RegExp(PART, 'g'))].map(([part]) => part);
  const listed = (label: string): string[] =>
    parts
      .filter((part) => part.startsWith(`${label} `))
      .flatMap((part) => [...part.matchAll(new RegExp(QUOTED, 'g'))].map(([item]): string => JSON.parse(item)));
  const targets = (sign: 'no' | 'may'): Targets =>
    joinTargets(KINDS.map((kind) => ({ paths: [], commands: [], [kind]: listed(`${sign}-${VERBS[kind]}`) })));
  const { byHandOnly: _byHand, isReadOnly: _readOnly, ...rule } = constraintFrom(line.slice(0, ending.index), source);
  return {
    ...rule,
    forbids: targets('no'),
    allows: targets('may'),
    ...(parts.includes('by-hand') && { byHandOnly: true }),
    ...(parts.includes('read-only') && { isReadOnly: true }),
  };
}

function partsOf({ forbids, allows, byHandOnly, isReadOnly }: Bans): string[] {
  const listed = (sign: string, targets: Targets): string[] =>
    KINDS.flatMap((kind) => {
      const items = (targets[kind] ?? []).map((item) => JSON.stringify(item));
      return items.length > 0 ? `${sign}-${VERBS[kind]} ${items.join(' ')}` : [];
    });
  const flags = [...(byHandOnly ? ['by-hand'] : []), ...(isReadOnly ? ['read-only'] : [])];
  return [...listed('no', forbids), ...listed('may', allows), ...flags];
}
