// Finds the prose in a prompt that is not the user speaking to the agent: a colleague's message, a document, a text
// to put on a page. Nothing is adopted from it.
import { isOrder } from '../text/clauses';
import { phrases } from '../text/cues';
import type { Span } from '../text/pasted';
import { SENTENCE_END } from '../text/sentences';
import { has, wordingOf } from './words';

const REPORTS = phrases(`
  says? said sent wrote writes told reads? replied shows? prints? gives? suggest(?:s|ed) according_to quote from(?!_now|_here)
  text copy comment message warn(?:ing)? error hint output logs?
`);
const ANNOUNCES_RULES = phrases(`
  rules? constraints? requirements? conventions? things? notes? remember reminder important todo tasks? steps want need
  keep_in_mind heads_up (?:do|fix|make)_(?:these|the_following)
  reglas? regras? regeln? règles? regol[ae]
`);
const SHORT_LABEL_WORDS = 2;
/** After a paste, the user comes back with one of these. */
const COMES_BACK = /^(?:btw|also|and|oh|ok|anyway|p\.?s|please|pls|fix|can you)\b/i;
const POINTS_AT_A_PASTE = /\b(?:below|pasted|pasting)\b[^.!?]*\.?$|^here(?:['’]?s| is| are) [^.!?]*$/i;
const HEADING = /^#{1,6} /;
const MACHINE_LINE = /^\s*(?:>|\[[^\]]{2,}\]|\/\/|<!--|[\d:]+$)|^(?: {4}|\t)\s*[^-*•\d\s]/;
const LONG_QUOTATION = /(?<=^|\s)(?:"""[\s\S]*?"""|["“](?=\S)[^"“”]*\n[^"“”]*["”])/g;
/** Claude Code wraps a long paste in such tags. */
const TAGGED = /<([a-z_-]+)(?: [^<>]*)?>[\s\S]*?<\/\1[ >]/g;

/** `prose` is `text` with spaces in place of pasted code and output. */
export function otherVoices(prose: string, text: string): Span[] {
  const spans = [...prose.matchAll(LONG_QUOTATION), ...text.matchAll(TAGGED)].map(({ 0: quote, index }) =>
    spanAt(index, quote),
  );
  // How far the other voice goes on: to the next blank line, or until the user plainly comes back.
  let until: 'blank' | 'return' | null = null;
  let [isIntroduced, inDocument, afterBlank, afterMachine] = [false, false, false, false];
  for (const { 1: typed = '', index: start } of text.matchAll(/(.*)(?:\r\n?|\n|$)/g)) {
    const line = prose.slice(start, start + typed.length).trimEnd();
    if (typed.trim() === '') {
      [afterBlank, afterMachine] = [true, false];
      continue;
    }
    if (isIntroduced) until = line !== '' && afterBlank ? 'return' : 'blank';
    else if (COMES_BACK.test(line) && (afterBlank || afterMachine)) [until, inDocument] = [null, false];
    else if (afterBlank && until === 'blank') until = null;
    if (until === null && HEADING.test(line)) inDocument = !ANNOUNCES_RULES.test(line);

    // A paste goes on to a blank line, but the last line before that may be the user's.
    const isInPaste: boolean =
      afterMachine && /^\r?\n *\S/.test(text.slice(start + typed.length)) && !COMES_BACK.test(line);
    afterMachine = isInPaste || MACHINE_LINE.test(line) || (line === '' && !/```|~~~/.test(typed));
    const isOther = until !== null || inDocument || afterMachine || HEADING.test(line);
    spans.push(...(isOther ? [spanAt(start, line)] : afterColons(line, start)));
    const introduces = /[:：]$/.test(line) || POINTS_AT_A_PASTE.test(line);
    isIntroduced = !isOther && introduces && handsOver(line.replace(/[:：.]$/, ''));
    afterBlank = false;
  }
  return spans;
}

/** "The README says: never edit dist/", with or without the colon. */
function afterColons(line: string, start: number): Span[] {
  const marks = [...line.matchAll(/:(?=\s+\S)|：(?=.)|(?<=\b(?:says|said|wrote|told me)),? /g)];
  return marks.flatMap(({ index }) => {
    const [before, rest] = [line.slice(0, index), line.slice(index)];
    if (!handsOver(before)) return [];
    const takesTheLine = /^[:：]/.test(rest) && REPORTS.test(lastSentence(before));
    return spanAt(start + index, takesTheLine ? rest : (rest.split(SENTENCE_END)[0] ?? ''));
  });
}

/** What a colon introduces is the user's own only after a short label, or words that announce or begin a rule. */
function handsOver(before: string): boolean {
  const introduction = lastSentence(before);
  if (/\b(?:i|we) (?:\w+ )?(?:said|wrote|told you)$/i.test(introduction)) return false;
  if (REPORTS.test(introduction) || (isOrder(introduction) && /^\w+ (?:an?|this) /i.test(introduction))) return true;
  const { words } = wordingOf(introduction);
  const beginsRule = has(words, 'fromNowOn') || (has(words, 'not', 'never', 'only') && has(words, 'change', 'run'));
  if (beginsRule || ANNOUNCES_RULES.test(introduction)) return false;
  const isShort = words.filter(({ role }) => role === 'unknown').length <= SHORT_LABEL_WORDS;
  return !isShort || isOrder(introduction) || /\b(?:this|these|the|here)\b/i.test(introduction);
}

function lastSentence(text: string): string {
  return text.slice(-200).split(SENTENCE_END).at(-1)?.trimStart() ?? '';
}

function spanAt(start: number, text: string): Span {
  return { start, end: start + text.length };
}
