// Turns the lines of one section into its text or its entries, in the writer's own words.
import { VERBATIM } from './content';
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
const RULE = /^\s*(?:[-*_=]\s*){3,}$/;
const TABLE_RULE = /^\|[\s|:-]+$/;
const UNFINISHED_LINE = /(?:,|\b(?:the|an?|of|to|in|on|for|with|and|or|not|from|than|under|touch|change|use))$/;

export function textOf(lines: string[]): string {
  const kept = dedent(lines.slice(0, lines.findLastIndex((line) => !isBlank(line) && !RULE.test(line)) + 1));
  const text = kept.join('\n').trim();
  const [only, ...others] = /^`{3,}verbatim/.test(text) ? blocksOf(kept) : [];
  return (only && others.length === 0 ? verbatimText(only) : null) ?? (NOTHING.test(text) ? '' : text);
}

/** `onePerLine` is for lists whose entries are never wrapped, such as paths. */
export function entriesOf(sectionLines: string[], onePerLine: boolean): Entry[] {
  const lines = dedent(sectionLines);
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
    const { node } = block;
    const verbatim = verbatimText(block);
    const previous = entries.at(-1);
    if (node.type !== 'listItem') leadIn = '';

    if (verbatim !== null) entries.push({ text: verbatim, done: false });
    else if (node.type === 'listItem') add(itemText(source));
    else if (node.type === 'thematicBreak' || (whole.startsWith('<!--') && whole.endsWith('-->'))) return;
    else if (node.type === 'heading' && source.length === 1 && index < blocks.length - 1) subheading = asLeadIn(whole);
    else if (node.type === 'code' && onePerLine)
      node.value
        .split('\n')
        .map((line) => line.trim())
        .forEach(add);
    else if (node.type === 'code' && previous) previous.text += `\n${source.join('\n')}`;
    else if (node.type === 'code') add(whole);
    else {
      const texts = proseEntries(source, onePerLine);
      const last = texts.at(-1) ?? '';
      const introduces = blocks[index + 1]?.node.type === 'listItem' && /:[*_]{0,2}$|^\*\*[^*]+\*\*$/.test(last);
      texts.slice(0, introduces ? -1 : undefined).forEach(add);
      if (introduces) leadIn = asLeadIn(last);
    }
  });
  return entries;
}

function verbatimText({ node }: Block): string | null {
  return node.type === 'code' && node.lang === VERBATIM ? node.value : null;
}

function itemText([first = '', ...rest]: string[]): string {
  const marker = LIST_MARKER.exec(first)?.[0] ?? '';
  const lines = [first.slice(marker.length), ...dedent(rest, marker.length)];
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

/** Lines typed without Markdown's bullets are entries of their own, unless they read as one wrapped sentence. */
function proseEntries(source: string[], onePerLine: boolean): string[] {
  const entries: string[] = [];
  let above = '';
  for (const line of source.map((text) => text.replace(/^\s*> ?/, '').trim())) {
    if (line === '' || RULE.test(line) || TABLE_RULE.test(line)) continue;
    const bullet = (TYPED_BULLET.exec(line) ?? LIST_MARKER.exec(line))?.[0] ?? '';
    const continues = /^[\p{Ll}(`]/u.test(line) ? !/[.!?]$/.test(above) : UNFINISHED_LINE.test(above.slice(-10));
    if (above && continues && !bullet && !onePerLine) entries.push(`${entries.pop()}\n${line}`);
    else entries.push(line.slice(bullet.length));
    above = line;
  }
  return entries;
}

function asLeadIn(line: string): string {
  return `${line
    .replace(/^#+|\*\*/g, '')
    .trim()
    .replace(/:$/, '')}: `;
}
