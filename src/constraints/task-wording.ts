// Which constraints end with their task. When in doubt one stands: the user sees it listed and can drop it.
import { cue } from '../text/cues';
import { actionOf, plainClause, stanceOf } from './stance';

const LASTING = cue(
  /\b(?:never|always|ever|from now on|going forward|in (?:the )?future|(?:whole|rest of the|this) session)\b/,
);
const FOR_NOW = cue(
  /\b(?:yet|for now|right now|for the moment|this time|this once|(?:for|in|on|during) this (?:one|task|turn|step|change|fix|edit|commit|request|answer|reply|run)|por ahora|todavía|pour l'instant|noch nicht|vorerst)\b/,
);
const NOTHING_ELSE = cue(
  /\b(?:(?:nothing|anything|everything|anywhere) else|(?:any|no) other (?:files?|changes?|code|lines?)|the rest(?! api| end| of the session))\b/,
);
/** Objects that only the task gives a meaning, or that would forbid all further work. */
const TASK_OBJECT = cue(
  /^(?:(?:it|them|that|this|those|these)\b.*|anything|(?:any |the )?(?:code|files?|changes|edits)|code changes|other (?:files|code|tests))$/,
);
const ONE_FILE_ONLY = cue(
  /^(?:(?:only|just) (?:touch|change|edit|modify|fix|update)|(?:touch|change|edit|modify|fix|update) only) (?!.*\b(?:files|anything|code|things) (?:in|under|inside)\b)(?!\S+\/\**`?$)(?![\w`-]+\/[\w`/-]+$)/,
);
const WAIVER = cue(
  /\b(?:no need|(?:don['’]?t|do not) (?:worry|bother|need to|have to|(?:fix|implement|solve|apply) (?:it|that|this|them|anything)))\b/,
);
const ONLY_TALK = cue(/^(?:just|only) (?:explain|tell|answer|show|list|describe|report|review|look|plan|read)\b/);

/** "It shouldn't delete anything" is about the thing being built. */
const ABOUT_THE_RESULT = cue(/^(?:it|they) (?:should|must)(?: not|n'?t)/);

/** `leadIn` is the start of the sentence, before the constraint: "For now, " limits what follows it. */
export function isForOneTask(constraint: string, leadIn = ''): boolean {
  if (FOR_NOW.test(constraint)) return true;
  if (LASTING.test(constraint) || LASTING.test(leadIn)) return false;
  const plain = plainClause(constraint);
  const opening = plainClause(leadIn);
  if (FOR_NOW.exec(opening.replace(/^just /i, ''))?.index === 0) return true;
  if ([NOTHING_ELSE, ONE_FILE_ONLY, WAIVER, ONLY_TALK, ABOUT_THE_RESULT].some((wording) => wording.test(plain)))
    return true;
  const stance = stanceOf(plain);
  if (stance?.kind !== 'forbids') return false;
  return TASK_OBJECT.test(stance.object) || (stance.object === '' && actionOf(stance) === 'change');
}
