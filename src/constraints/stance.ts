// Reads plain English instructions as "forbids / requires / permits this action on that object". Wording that
// it does not know has no stance, and then nothing is retired and nothing is claimed.
import { cue } from '../text/cues';

export interface Stance {
  kind: 'forbids' | 'requires' | 'permits';
  /** The verb as typed, in lower case. */
  verb: string;
  object: string;
}

const VERBS_BY_ACTION = {
  change: `touch touching change changing changed modify modifying modified edit editing edited alter altering
    update updating rewrite rewriting changes edits modifications touched`,
  add: 'add adding introduce introducing create creating',
  remove: 'remove removing delete deleting drop dropping',
  use: 'use using',
  break: 'break breaking',
  rename: 'rename renaming',
  commit: 'commit committing',
  push: 'push pushing',
  run: 'run running',
};
const ACTIONS = new Map(
  Object.entries(VERBS_BY_ACTION).flatMap(([action, verbs]) => verbs.split(/\s+/).map((verb) => [verb, action])),
);

const LEAD_IN = cue(
  /^(?:(?:[-*•]|\d+[.)]|ok(?:ay)?|actually|also|and|but|so|now|then|please|remember|important|note|from now on|going forward|on second thoughts?|(?:i(?:'ve)? )?changed my mind|change of plans?|correction|update(?=:))[,:]? )+/,
);
const TRAILER = cue(
  /(?:,? (?:now|please|too|again|after all|at all|ever|any ?more|from now on|going forward|freely|(?:if|as|when) (?:needed|necessary|you (?:need|want|like)(?: to)?)))+$/,
);
const UNCHANGED = 'alone|untouched|unchanged|intact|stable|the same|as[ -]is|as (?:it is|they are)';
const CLOSED = 'off[ -]limits|frozen|read-only';

/** The first match wins. `verb` stands in where the wording has none. */
const WORDINGS: { kind: Stance['kind']; pattern: string; verb?: string }[] = [
  { kind: 'permits', pattern: `(?<object>.+) (?:is|are) (?:no longer (?:${CLOSED})|fair game)`, verb: 'touch' },
  { kind: 'permits', pattern: '(?<object>.+) (?:can|may) (?:now )?(?:be )?(?<verb>changed?|edited|modified|touched)' },
  { kind: 'permits', pattern: '(?<verb>\\w+ing) (?<object>.+) is (?:now )?(?:fine|ok|okay|allowed)' },
  { kind: 'permits', pattern: 'new (?<object>.+) (?:is|are) (?:now )?(?:fine|ok|okay|allowed)', verb: 'add' },
  {
    kind: 'permits',
    pattern: `(?:you |we )?(?:no longer (?:need|have)|(?:don't|do not) (?:need|have)|no need) to (?:keep|preserve) (?<object>.+?)(?: (?:${UNCHANGED}))?`,
    verb: 'change',
  },
  {
    kind: 'permits',
    pattern: `(?:(?:you|we) (?:can|may)|(?:you're|you are) (?:now )?(?:allowed|free) to|(?:it's|it is) (?:now )?(?:ok|okay|fine) to|feel free to|go ahead and) (?:now |also )?(?<verb>\\w+)(?: (?<object>.+))?`,
  },
  {
    kind: 'forbids',
    pattern: `(?:you |we )?(?:do not|don't|dont|never|(?:must|should|may) (?:not|never)|mustn't|shouldn't|cannot|can't|avoid|without|stop) (?:ever )?(?:make (?:any )?(?=changes))?(?<verb>\\w+)(?:(?: or | and |/)(?:touch|change|modify|edit|delete))?(?:(?<=changes) (?:to|in))?:?(?: (?<object>.+))?`,
  },
  { kind: 'forbids', pattern: 'no (?<verb>changes|edits|modifications) (?:to|in|under) (?<object>.+)' },
  { kind: 'forbids', pattern: 'no (?:new|more|extra) (?<object>.+)', verb: 'add' },
  { kind: 'forbids', pattern: 'no (?<object>.+)', verb: 'use' },
  { kind: 'forbids', pattern: `(?:leave|keep) (?<object>.+) (?:alone|untouched)`, verb: 'touch' },
  { kind: 'forbids', pattern: `(?:leave|keep) (?<object>.+) (?:${UNCHANGED})`, verb: 'change' },
  { kind: 'forbids', pattern: `(?:stay (?:out of|away from)|hands off) (?<object>.+)`, verb: 'touch' },
  { kind: 'requires', pattern: 'keep (?<verb>using) (?<object>.+)' },
  { kind: 'forbids', pattern: '(?:keep|preserve) (?<object>.+)', verb: 'keep' },
  { kind: 'forbids', pattern: `(?<object>.+) (?:is|are) (?:${CLOSED})`, verb: 'touch' },
  { kind: 'forbids', pattern: `(?<object>.+) (?:must|should) (?:stay|remain) (?:${UNCHANGED})`, verb: 'change' },
  {
    kind: 'forbids',
    pattern: '(?<object>.+) (?:must|should) (?:not|never) (?:be )?(?<verb>changed?|edited|modified|touched)',
  },
  { kind: 'requires', pattern: "(?:(?:you |we )?must |always |only |let's )*(?<verb>\\w+) (?:only )?(?<object>.+)" },
];
const PATTERNS = WORDINGS.map((wording) => ({ ...wording, pattern: cue(`^(?:${wording.pattern})$`) }));

/** Longer text is not one plain instruction, and the limit keeps the patterns above cheap. */
const LONGEST_CLAUSE = 300;

export function stanceOf(clause: string): Stance | null {
  const text = plainClause(clause);
  for (const { kind, pattern, verb } of PATTERNS) {
    const groups = pattern.exec(text)?.groups;
    if (groups) return { kind, verb: (groups.verb ?? verb ?? '').toLowerCase(), object: groups.object ?? '' };
  }
  return null;
}

/** Without politeness, emphasis and closing punctuation. Empty when it is too long to be one instruction. */
export function plainClause(clause: string): string {
  if (clause.length > LONGEST_CLAUSE) return '';
  const text = clause
    .replaceAll('’', "'")
    .replace(/(?<![\w/*])\*\*(\w[^*]*)\*\*(?![\w/])/g, '$1')
    .replace(/:\s*\n\s*[-*•] /, ': ')
    .replace(/\s*\n\s*[-*•] /g, ', ')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[ .,;:!]+$/, '');
  const body = text.slice(LEAD_IN.exec(text)?.[0].length);
  return body.slice(0, TRAILER.exec(body)?.index);
}

/** Verbs that mean the same share an action: "touch", "edit" and "modify" are all "change". */
export function actionOf({ verb }: Stance): string {
  return verb === 'keep' ? 'change' : (ACTIONS.get(verb) ?? verb);
}
