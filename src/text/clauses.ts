import { anyOf, cue, type Matcher, wordSet } from './cues';
import type { Span } from './pasted';
import { SENTENCE_END } from './sentences';

export interface Clause extends Span {
  text: string;
  /** What joins it to the clause before, such as "," or "but"; null at the start of a sentence. */
  joint: string | null;
  /** The clauses of one sentence have the same number. */
  sentence: number;
}

/** Verbs that open an order to a coding agent, in American spelling. */
const TASK_VERBS = wordSet(`
  add adjust align allow analyze annotate append apply archive audit automate backfill benchmark block bring build
  bump bundle cache call cap catch center centre change check cherry-pick clean cleanup clear close collapse combine
  comment commit compile complete compress compute configure connect consolidate convert copy correct count cover create
  cut debounce debug decouple decrease dedupe deduplicate default define delete deploy deprecate detect diagnose disable disallow forbid
  display do dockerize document downgrade draft drop edit emit enable encrypt enforce ensure escape exclude expand
  export expose extend extract fetch figure fill filter find finish fix flatten format generate get give group guard
  handle harden hash hide highlight hook implement import improve include increase init initialize inject inline
  insert install integrate introduce investigate kill lazy-load let limit lint load lock log look lower make mark
  memoize merge migrate mock modernize modify move normalize open optimize paginate parse parameterize
  pass patch persist pin point polish populate port prefix prevent print profile prune publish pull purge push put raise
  read rebase rebuild redesign redirect redo reduce refactor reformat refresh regenerate reject release remove rename
  render reorder reorganize repair replace reproduce require rerun reset resize resolve restart restore restrict
  restructure retry return reuse revert review revoke reword rework rewrite rip roll rotate round run sanitize save
  scaffold scrub search seed send separate set setup ship shorten show shrink silence simplify skip sort speed split
  squash stage standardize start stash stop store stream strip stub style support swap switch sync tag take test
  throttle throw tidy tighten toggle track translate trim truncate try tune turn tweak uncomment undo unify uninstall
  untangle update upgrade upload use validate verify warn wipe wire wrap write
`);

/** Words that can stand before the verb of an order without changing it. */
const LEAD_IN = cue(
  `^${anyOf(`
  please pls plz kindly just also and but so then now next first ok okay oh hey hi btw actually again obviously
  (?:can|could|would|will)_(?:you|u|we) let'?s i_(?:want|need)_(?:you_)?to i'?d_like_(?:you_)?to we_(?:need|have)_to
  need_to go_ahead_and help_me maybe anyways? honestly basically (?:be_sure|make_sure|remember|don'?t_forget)_to make_sure_you
`)},? `,
);
const MAX_LEAD_INS = 5;
/** After one of these, the word before was a noun: "search is slow". */
const FOLLOWS_A_SUBJECT = wordSet("is are was has fails does doesn't doesnt isn't isnt keeps");

/** The clause, then what is left of it after each lead-in: "ok please fix it", "please fix it", "fix it". */
function openingsOf(clause: string): string[] {
  const openings = [clause];
  for (let rest = clause; openings.length <= MAX_LEAD_INS; openings.push(rest)) {
    const leadIn = LEAD_IN.exec(rest);
    if (!leadIn) break;
    rest = rest.slice(leadIn[0].length);
  }
  return openings;
}

export function withoutLeadIn(clause: string): string {
  return openingsOf(clause).at(-1) ?? clause;
}

/** A pattern for the start of a clause, with or without its lead-ins. */
export function opening(source: string): Matcher {
  const start = cue(`^(?:${source})`);
  return { test: (clause) => openingsOf(clause).some((text) => start.test(text)) };
}

export function isOrder(clause: string): boolean {
  const words = /^(\w+)(-\w+)?(?: ([\w']+))?/.exec(withoutLeadIn(clause).toLowerCase());
  const [, verb = '', suffix = '', next = ''] = words ?? [];
  const spellings = [verb, verb + suffix, verb.replace(/(?<=[iy])se$/, 'ze')];
  return spellings.some((each) => TASK_VERBS.has(each)) && !FOLLOWS_A_SUBJECT.has(next);
}

const JOINT =
  /[,:](?=\s)|[、\uff0c]|,(?!\d{3})|\s[-–]{1,2}\s|—|(?<=\s)\(|(?<=\s)(?:and|but|so|then|while|because|since|though)(?=\s)/;
const BOUNDARY = new RegExp(`(?<stop>${SENTENCE_END.source}|(?<!\\btl);)|${JOINT.source}`, 'gi');

/** Cuts text at punctuation and conjunctions. List markers are left out. */
export function clausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  let from = 0;
  let joint: string | null = null;
  let sentence = 0;
  function close(to: number): boolean {
    const piece = text.slice(from, to).trimEnd();
    const body = piece.trimStart().replace(/^(?:[-*•]|\d+\)) +/, '');
    const end = from + piece.length;
    if (body !== '')
      clauses.push({
        text: body,
        start: end - body.length,
        end,
        joint,
        sentence: joint === null ? ++sentence : sentence,
      });
    return body !== '';
  }
  for (const boundary of text.matchAll(BOUNDARY)) {
    const opensSentence: boolean = !close(boundary.index) && joint === null;
    joint = boundary.groups?.stop || opensSentence ? null : boundary[0].trim().toLowerCase();
    from = boundary.index + boundary[0].length;
  }
  close(text.length);
  return clauses;
}
