// Turns the lines of one section into its text or its entries, in the writer's own words.
import { NONE, VERBATIM } from './content';
import { type Block, blocksOf, dedent, isBlank } from './markdown';

export interface Entry {
  text: string;
  /** Its box is ticked, and so are any inside it. */
  done: boolean;
}

const NOTHING = /^[-*_( ]{0,4}(?:none|nothing|n\/a|no|[-–—])(?: yet| so far| recorded| known)?[.*_) ]{0,4}$/i;
const LIST_MARKER = /^\s*(?:[-*+]|\d+[.)])(?:\s|$)/;
const TYPED_BULLET = /^(?:[•·◦▪‣–—]\s*|-(?=\p{L})|\(\d+\)\s|[a-z]\)\s)/u;
const CHECKBOX = /^\[[ xX]\]\s+/;
const RULE = /^\s*[-*_=]{3,}$/;
const TABLE_RULE = /^\|[\s|:-]+$/;
const LEAD_IN = /:[*_]{0,2}$|^\*\*[^*]+\*\*$/;
const LONGEST_LEAD_IN = 100;
const UNFINISHED_LINE = /(?:,|\b(?:the|an?|of|to|in|on|for|with|and|or|not|from|than|under|touch|change|use))$/;

export function textOf(lines: string[]): string {
  const kept = bodyOf(lines);
  const text = kept.join('\n').trim();
  const [only, ...others] = /^`{3,}verbatim/.test(text) ? blocksOf(kept) : [];
  return (only && others.length === 0 ? verbatimText(only) : null) ?? (NOTHING.test(text) ? '' : text);
}

/** `onePerLine` is for lists whose entries are never wrapped, such as paths. */
export function entriesOf(sectionLines: string[], onePerLine: boolean): Entry[] {
  const lines = bodyOf(sectionLines);
  const blocks = blocksOf(lines);
  const entries: Entry[] = [];
  // "Do not touch:" above a list, or a subheading, is part of what each item under it says.
  let subheading = '';
  let leadIn = '';

  function add(typed: string): void {
    const text = typed.replace(CHECKBOX, '');
    if (text === '' || NOTHING.test(text)) return;
    entries.push({ text: subheading + leadIn + text, done: /^\[x\]/i.test(typed) && !text.includes('[ ]') });
  }

  blocks.forEach((block, index) => {
    const source = lines.slice(block.start, block.end);
    const whole = source.join('\n').trim();
    const { type } = block;
    const isCode = type === 'fence' || type === 'code_block';
    const verbatim = verbatimText(block);
    const next = blocks[index + 1]?.type;
    const previous = entries.at(-1);
    if (type !== 'list_item') leadIn = '';

    if (verbatim !== null) entries.push({ text: verbatim, done: false });
    else if (type === 'list_item') add(itemText(source));
    else if (type === 'hr' || (whole.startsWith('<!--') && whole.endsWith('-->'))) return;
    else if (type === 'heading' && source.length === 1) {
      const introduces = next !== undefined && next !== 'heading' && whole.length <= LONGEST_LEAD_IN;
      subheading = introduces ? asLeadIn(block.text) : '';
      if (!introduces) add(block.text);
    } else if (isCode && onePerLine) proseEntries(block.text.split('\n'), true).forEach(add);
    else if (isCode && previous) previous.text += `\n${source.join('\n')}`;
    else if (isCode) add(whole);
    else {
      const texts = proseEntries(source, onePerLine);
      const last = texts.at(-1) ?? '';
      const introduces = next === 'list_item' && last.length <= LONGEST_LEAD_IN && LEAD_IN.test(last);
      texts.slice(0, introduces ? -1 : undefined).forEach(add);
      if (introduces) leadIn = asLeadIn(last);
    }
  });
  return entries;
}

/** Without the rule that may part a section from the next, and our "(none)" if the writer left it above or below. */
function bodyOf(all: string[]): string[] {
  const lines = all.slice(0, all.findLastIndex((line) => !isBlank(line) && !RULE.test(line)) + 1);
  const first = lines.findIndex((line) => !isBlank(line));
  if (lines.at(-1)?.trim() === NONE) lines.pop();
  return dedent(
    lines.map((line, at) => (at === first && line.startsWith(NONE) ? line.slice(NONE.length).trim() : line)),
  );
}

function verbatimText({ language, text }: Block): string | null {
  return language === VERBATIM ? text : null;
}

function itemText([first = '', ...rest]: string[]): string {
  const marker = LIST_MARKER.exec(first)?.[0] ?? '';
  return [first.slice(marker.length), ...dedent(rest, marker.length)].join('\n').trim();
}

/** Lines typed without Markdown's bullets are entries of their own, unless they read as one wrapped sentence. */
function proseEntries(source: string[], onePerLine: boolean): string[] {
  const entries: string[][] = [];
  let above = '';
  for (const line of source.map((text) => text.replace(/^\s*> ?/, '').trim())) {
    if (line === '' || RULE.test(line) || TABLE_RULE.test(line)) continue;
    const bullet = (TYPED_BULLET.exec(line) ?? LIST_MARKER.exec(line))?.[0] ?? '';
    const continues = /^[\p{Ll}(`]/u.test(line) ? !/[.!?]$/.test(above) : UNFINISHED_LINE.test(above.slice(-10));
    if (above && continues && !bullet && !onePerLine) entries.at(-1)?.push(line);
    else entries.push([line.slice(bullet.length)]);
    above = line;
  }
  return entries.map((lines) => lines.join('\n'));
}

function asLeadIn(line: string): string {
  return `${line.replace(/\*\*/g, '').trim().replace(/:$/, '')}: `;
}
