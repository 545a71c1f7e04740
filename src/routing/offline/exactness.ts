// Prompts whose own wording is the specification.
import { phrases } from '../../text/cues';
import type { Fact } from '../decision';

const LONG_PROMPT_CHARS = 1200;

const ASKS_FOR_NO_REWRITE = phrases(`
    verbatim (?:use|keep)_my_(?:exact_|own_)?word(?:s|ing) word[-_]for[-_]word (?:character|char|byte|letter)[-_]for[-_](?:character|char|byte|letter) no_(?:rewording|rephrasing|paraphrasing)
    (?:don'?t|do_not|without)_(?:reword|rephras|paraphras)\\w+ (?:don'?t|do_not)_(?:reword|(?:rewrite|change)_(?:this|my)_(?:prompt|message|word\\w+))
    (?:send|pass|forward)_(?:this|it)_(?:\\w+_){0,3}(?:as[-_]is|unchanged|through) exact(?:ly)?_(?:this|these|the_following|as_(?:written|follows|typed|below)|what_i_(?:typed|wrote))
    (?:message|text|title|wording|copy)_(?:must|has_to)_(?:be|read|say) precisely_(?:this|these) exact_(?:text|wording|words|string|copy|message|command|format|output|order) (?:read|say|be|run|print|to)s?_exactly(?!_\\d)
  `);
const INLINE_DATA =
  /\{\s*"[^"\n]{1,80}"\s*:|\^[[(\\]\S{4}|\\[dws][+*{]|\bSELECT .{1,200} FROM |\) ?=> ?\S| && |<\/\w+>|\b\w+(?:Error|Exception): \S/;
const INTRODUCES_A_PASTE =
  /\b(?:this|these|following|says|error|output|config|get|getting|got|below):?[ \t]*\r?\n\s{0,9}(?![-*•] |\d[.)] )\S|\brun (?:this|these|exactly)[\w ]{0,12}: /i;
const INDENTED_BLOCK = /(?:\n[ \t]{2,40}(?![-*•] |\d+[.)] )\S.*){2}/;
const LIST_ITEM = /^[ \t]{0,8}(?:[-*•|]|\d+[.)]) |\s\(?\d\) /gm;

/** Why the prompt must go on as it is, or null. */
export function whyExact(prompt: string, facts: Fact[]): string | null {
  const quotes = facts.filter(({ kind }) => kind === 'quote');
  if (ASKS_FOR_NO_REWRITE.test(prompt) || (quotes.length > 0 && /\bexact(?:ly)?\b/i.test(prompt))) {
    return 'It asks for exact wording.';
  }
  if (
    INLINE_DATA.test(prompt) ||
    INTRODUCES_A_PASTE.test(prompt) ||
    INDENTED_BLOCK.test(prompt) ||
    quotes.some(({ text }) => text.split(' ').length >= 10)
  ) {
    return 'It holds text that has to arrive as typed.';
  }
  const items = prompt.match(LIST_ITEM)?.length ?? 0;
  const details = facts.length + (prompt.match(/[;=]|->|→/g)?.length ?? 0);
  const sentences = prompt.match(/[.!] +[A-Z]/g)?.length ?? 0;
  const isDense =
    sentences >= 6 ||
    items >= 4 ||
    (items >= 3 && details >= 3) ||
    details >= 9 ||
    (details >= 6 && prompt.length > 240);
  return isDense || prompt.length > LONG_PROMPT_CHARS ? 'It is already a detailed specification.' : null;
}
