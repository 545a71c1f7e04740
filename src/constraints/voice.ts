// Finds the prose in a prompt that is not the user speaking to the agent: a colleague's message, a document, a text
// to put on a page. Nothing is adopted from it.
import { phrases } from '../text/cues';
import type { Span } from '../text/pasted';
import { has, wordingOf } from './words';

/** An introduction with one of these hands over to another voice. */
const REPORTS = phrases(`
  says? said sent wrote writes told reads? replied shows? prints? gives? suggest(?:s|ed) according_to quote from(?!_now|_here)
  text copy comment message warn(?:ing)? error hint output logs? translate proofread summari[sz]e
`);
/** One with one of these goes on in the user's own. */
const OWN_LIST = phrases(`
  rules? constraints? requirements? conventions? things? notes? remember reminder important todo tasks? steps want need
  keep_in_mind reglas? regras? regeln? règles? regol[ae]
`);
const SHORT_LABEL_WORDS = 2;
/** After a paste, the user comes back with one of these. */
const COMES_BACK = /^(?:btw|also|and|oh|ok|anyway|p\.?s|please|pls|fix|can you)\b/i;
const HEADING = /^#{1,6} /;
const MACHINE_LINE = /^\s*(?:>|\[[^\]]{2,}\]|\/\/|<!--)|^(?: {4}|\t)\s*[^-*•\d\s]/;
/** A quotation that runs over several lines. */
const LONG_QUOTATION = /(?<=^|\s)(?:"""[\s\S]*?"""|["“](?=\S)[^"“”]*\n[^"“”]*["”]|<([a-z_-]+)>[\s\S]*?<\/\1>)/g;

/** `prose` has blank lines in place of pasted code and output; `text` is the same with them. */
export function otherVoices(prose: string, text: string): Span[] {
  const spans: Span[] = [...prose.matchAll(LONG_QUOTATION)].map(({ 0: quote, index }) => ({
    start: index,
    end: index + quote.length,
  }));
  // How far the other voice goes on: to the next blank line, or until the user plainly comes back.
  let until: 'blank' | 'return' | null = null;
  let introduced = false;
  let blanks = 0;
  let inDocument = false;
  for (const { 0: typed, index: start } of text.matchAll(/^.*$/gm)) {
    if (typed === '' && text[start - 1] === '\r') continue;
    const line = prose.slice(start, start + typed.length).trimEnd();
    if (typed.trim() === '') {
      blanks++;
      continue;
    }
    if (introduced) until = line !== '' && blanks > 0 ? 'return' : 'blank';
    else if (blanks > 0 && (until === 'blank' || COMES_BACK.test(line))) [until, inDocument] = [null, false];
    [introduced, blanks] = [false, 0];
    if (until === null && HEADING.test(line)) inDocument = !OWN_LIST.test(line);

    if (until !== null || inDocument || MACHINE_LINE.test(line)) spans.push({ start, end: start + line.length });
    else {
      spans.push(...afterColons(line, start));
      introduced = /[:：]$/.test(line) && handsOver(lastSentence(line.slice(0, -1)));
    }
  }
  return spans;
}

/** "The README says: never edit dist/", with or without the colon. */
function afterColons(line: string, start: number): Span[] {
  return [...line.matchAll(/:(?=\s+\S)|：(?=.)|(?<=\b(?:says|said|wrote|told me)),? /g)].flatMap(
    ({ 0: mark, index }) => {
      const introduction = lastSentence(line.slice(Math.max(0, index - 200), index));
      if (/\b(?:i|we) (?:\w+ )?(?:said|wrote)$/i.test(introduction) || !handsOver(introduction)) return [];
      const takesTheLine = /[:：]/.test(mark) && /\b(?:says?|said|sent|wrote|text|copy)\b/i.test(introduction);
      const length = takesTheLine ? -1 : line.slice(index).search(/[.!?](?:\s|$)|[。！？]/);
      return [{ start: start + index, end: start + (length < 0 ? line.length : index + length) }];
    },
  );
}

function handsOver(introduction: string): boolean {
  if (REPORTS.test(introduction)) return true;
  if (OWN_LIST.test(introduction)) return false;
  const { words } = wordingOf(introduction);
  if (has(words, 'fromNowOn') || (has(words, 'not', 'never', 'only') && has(words, 'change', 'run'))) return false;
  return (
    words.filter(({ role }) => role === 'unknown').length > SHORT_LABEL_WORDS ||
    /\b(?:this|these)\b/i.test(introduction)
  );
}

function lastSentence(text: string): string {
  return (
    text
      .slice(-200)
      .split(/[.!?]\s|[。！？]/)
      .at(-1) ?? ''
  );
}
