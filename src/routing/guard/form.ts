// Faults that show without comparing meanings: the text is cut off, or is the model's own thinking or reply.
import { anyOf } from '../../text/cues';
import { findPasted, ownWords } from '../../text/pasted';

/** Four short sentences are asked for. This leaves room for a model that repeats the prompt as well. */
const MAX_ADDED_CHARS = 2000;

const ENDS_MID_SENTENCE = new RegExp(
  `(?:[,;:(\\[–—-]|\\.\\.\\.|…|\\b${anyOf("an the and or but to of with without for from if when while not don't by at into than its is are must should then")})$`,
  'i',
);
const LAYOUT =
  /<\/?(?:think(?:ing)?|reasoning|analysis|context|prompt)>|<\|\w+\|>|\bdownstream_prompt\b|^(?:INTENT|SCOPE):/gm;
const SPEAKS_AS_THE_MODEL = new RegExp(
  `(?<=^|[.!:\\n] ?)${anyOf(`
    (?:sure|certainly|of_course|okay|hmm+|wait)(?=[,.!]) sorry as_an_ai here(?:'s|_is)_(?:the|a|my|your)_(?:\\w+_)?(?:brief|rewrite|prompt|version)
    i(?:'ve|'ll|_have|_will|_cannot|_can't|_should|_need_to|_think) let_me (?:rewritten|improved)_prompt
    the_(?:user|developer)_(?:wants|asks|asked|said|is_asking)
  `)}\\b`,
  'gi',
);

export function faultOfForm(typed: string, brief: string): string | null {
  if (brief.length > typed.length + MAX_ADDED_CHARS) return 'The brief was far longer than a brief should be.';
  if (isCutOff(typed, brief)) return 'The brief was cut off.';
  const said = typed.toLowerCase().replaceAll('’', "'");
  const signs = [...(brief.match(LAYOUT) ?? []), ...(ownWords(brief).match(SPEAKS_AS_THE_MODEL) ?? [])];
  const leaks = signs.some((sign) => !said.includes(sign.toLowerCase()));
  return leaks ? "The brief held the small model's own reasoning or reply." : null;
}

function isCutOff(typed: string, brief: string): boolean {
  if (isLeftOpen(brief) && !isLeftOpen(typed)) return true;
  const original = typed.trimEnd().toLowerCase();
  if (original.endsWith(brief.slice(-8).toLowerCase()) || findPasted(brief).at(-1)?.end === brief.length) return false;
  const last = /(?<![\w'’])[a-z]+$/.exec(brief.slice(-40))?.[0];
  const endsMidWord =
    last !== undefined && new RegExp(`\\b${last}[a-z]`).test(original) && !new RegExp(`\\b${last}s?\\b`).test(original);
  return endsMidWord || ENDS_MID_SENTENCE.test(brief.slice(-20));
}

function isLeftOpen(text: string): boolean {
  const count = (mark: string): number => text.split(mark).length - 1;
  return count('`') % 2 === 1 || count('"') % 2 === 1 || count('(') > count(')');
}
