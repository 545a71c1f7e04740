// Faults that show without comparing meanings: the text is cut off, translated, or a reply instead of a rewrite.
import { clausesOf } from '../../text/clauses';
import { anyOf } from '../../text/cues';
import { findPasted, ownWords } from '../../text/pasted';
import { isEnglish } from '../offline/language';
import { isQuestion } from '../offline/questions';
import { CHATTER, wordsIn } from '../offline/vocabulary';

const ENDS_MID_SENTENCE = new RegExp(
  `(?:[,;:(\\[–—-]|\\.\\.\\.|…|\\b${anyOf("a an the and or but to of with without for from that if when while not do don't by at into than its is are must should then")})$`,
  'i',
);
const SPEAKS_AS_THE_ASSISTANT = new RegExp(
  `(?:^|[.!\\n] ?)${anyOf(`
    sure certainly of_course absolutely sorry done as_an_ai here(?:'s|_is|_are) i(?:'ve|'ll|'m|_have|_will|_am|_can|_cannot|_would|_\\w+ed) let_me
    you_(?:can|could|should|need|might) to_(?:fix|do)_this (?:this|that|it)_(?:happens|is_because) the_(?:user|developer)_(?:wants|asks|is_asking)
    (?:rewritten|improved)_prompt
  `)}\\b`,
  'gi',
);
const FIXES = /\b(?:fix|resolve|implement|refactor|optimi[sz]e)\b/i;
const SCRIPTS = ['Han', 'Hiragana', 'Hangul', 'Cyrillic', 'Arabic', 'Hebrew', 'Devanagari', 'Thai', 'Greek'].map(
  (script) => new RegExp(`\\p{Script=${script}}`, 'u'),
);

export function faultOfForm(typed: string, rewrite: string): string | null {
  if (rewrite === '') return 'The rewrite was empty.';
  if (isCutOff(typed, rewrite)) return 'The rewrite was cut off.';
  const [before, after] = [ownWords(typed), ownWords(rewrite)];
  const isTranslated =
    SCRIPTS.some((script) => script.test(before) !== script.test(after)) || isEnglish(before) !== isEnglish(after);
  if (isTranslated) return 'The rewrite was in another language.';
  const speaks = after
    .match(SPEAKS_AS_THE_ASSISTANT)
    ?.some((phrase) => !before.toLowerCase().includes(phrase.toLowerCase().replace(/^\W+/, '')));
  const asksBack = /[?\uff1f]/.test(after) && !/[?\uff1f]|^(?:why|how|what|where|which)\b/i.test(before);
  const wantsAFix =
    FIXES.test(before) || /\bhelp\b/i.test(before) || findPasted(typed).some(({ kind }) => kind === 'trace');
  if (!wantsAFix && FIXES.test(after) && isQuestion(clausesOf(before), before))
    return 'The rewrite turned a question into a change.';
  return speaks || asksBack ? 'The model replied to the prompt instead of rewriting it.' : null;
}

function isCutOff(typed: string, rewrite: string): boolean {
  const count = (text: string, mark: string) => text.split(mark).length - 1;
  const isOpen = (text: string) =>
    count(text, '`') % 2 === 1 || count(text, '"') % 2 === 1 || count(text, '(') > count(text, ')');
  if (isOpen(rewrite) && !isOpen(typed)) return true;
  const lastWord = /[\p{L}\p{N}]*$/u.exec(rewrite.slice(-40))?.[0].toLowerCase() ?? '';
  const original = typed.trimEnd().toLowerCase();
  const remainder = original.startsWith(rewrite.toLowerCase()) ? original.slice(rewrite.length) : '';
  if (lastWord !== '' && wordsIn(remainder).some((word) => !CHATTER.has(word))) return true;
  if (original.endsWith(rewrite.slice(-8).toLowerCase()) || findPasted(rewrite).at(-1)?.end === rewrite.length)
    return false;
  const endsMidWord =
    /^[a-z]+$/.test(lastWord) &&
    new RegExp(`\\b${lastWord}[a-z]`).test(original) &&
    !new RegExp(`\\b${lastWord}s?\\b`).test(original);
  return endsMidWord || ENDS_MID_SENTENCE.test(rewrite.slice(-20));
}
