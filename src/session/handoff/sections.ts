// Splits a file at its titles: Markdown headings, bold lines and plain "Goal:" lines.
import { blocksOf, indentOf, isBlank } from './markdown';
import { isUsualExtra, LONGEST_TITLE, type Meaning, meaningOf, wordCount } from './titles';

export interface FileSection {
  /** Empty for the text before the first title. */
  title: string;
  meaning: Meaning | null;
  lines: string[];
}

/** A line that may be a title. */
interface Label {
  line: number;
  style: 'heading' | 'underlined' | 'bold' | 'plain' | 'bullet';
  depth: number;
  title: string;
  /** What follows the title on its line. */
  rest: string;
  meaning: Meaning | null;
}

const UNDERLINE = /^ {0,3}(?:-{2,}|={2,})\s*$/;
const BULLET = /^(?:[-*+•]|\d{1,2}[.)])\s+/;
const BOLD = /^[^\p{L}*_]{0,6}(\*\*|__)(?<title>[^*_]{1,80})\1(?:\s*[:：]|\s+[-–—](?=\s))?(?<rest>.*)$/su;
const TITLE_AND_REST = new RegExp(
  `^(?<title>.{1,${LONGEST_TITLE}}?)(?:[:：][*_]{0,2}(?!/)|\\s[-–—]\\s)(?<rest>.*)$`,
  's',
);
const CODE_OR_QUOTE = /^>|[`"{}<=\\]/;
const BELOW_HEADINGS = 7;

export function splitSections(lines: string[]): FileSection[] {
  const labels = chooseTitles(findLabels(lines), lines);
  const preamble = { title: '', meaning: null, lines: lines.slice(0, labels[0]?.line) };
  const sections = labels.map(({ line, title, rest, meaning, style }, index) => {
    const underlined = style !== 'heading' && UNDERLINE.test(lines[line + 1] ?? '');
    const body = lines.slice(line + (underlined ? 2 : 1), labels[index + 1]?.line);
    return { title, meaning, lines: rest ? [rest, ...body] : body };
  });
  return [preamble, ...sections];
}

function findLabels(lines: string[]): Label[] {
  return blocksOf(lines).flatMap(({ type, start, end, depth, text: heading }) => {
    if (type === 'heading' && end - start <= 2) {
      return [headingLabel(heading, start, end - start === 1 ? 'heading' : 'underlined', depth)];
    }
    if (!['paragraph', 'heading', 'list_item', 'blockquote'].includes(type)) return [];
    // With no blank line before it, a title is part of the paragraph or list item above as far as Markdown goes.
    const deepest = type === 'paragraph' ? 3 : 0;
    return lines
      .slice(start, end)
      .flatMap((text, offset) => (indentOf(text) > deepest ? [] : (lineLabel(text.trim(), start + offset) ?? [])));
  });
}

function headingLabel(text: string, line: number, style: Label['style'], depth: number): Label {
  const { title = '', rest = '' } = TITLE_AND_REST.exec(text)?.groups ?? {};
  const meaning = meaningOf(title);
  if (meaning) return { line, style, depth, title, rest: rest.trim(), meaning };
  return { line, style, depth, title: text.replace(/[\s:#]{1,20}$/, ''), rest: '', meaning: meaningOf(text) };
}

function lineLabel(whole: string, line: number): Label | null {
  const text = whole.replace(BULLET, '');
  const bold = BOLD.exec(text)?.groups;
  const marked = bold ?? TITLE_AND_REST.exec(text)?.groups;
  const title = (marked?.title ?? text).trim().replace(/[:：]$/, '');
  const rest = marked?.rest?.trim() ?? '';
  const meaning = meaningOf(title);
  if (CODE_OR_QUOTE.test(title) || (!marked && (!meaning || /[./]$/.test(text)))) return null;
  // "**Never** delete the copy" is emphasis.
  if (bold && rest && !/[:：–—-]/.test(text.slice(0, -rest.length))) return null;
  const style = text !== whole ? 'bullet' : bold ? 'bold' : 'plain';
  return { line, style, depth: BELOW_HEADINGS, title, rest, meaning };
}

/** Tells titles from lines that only look like one, by how the rest of the file marks its sections. */
function chooseTitles(labels: Label[], lines: string[]): Label[] {
  const known = labels.filter(({ meaning }) => meaning);
  const isHeading = ({ depth }: Label): boolean => depth < BELOW_HEADINGS;
  const headed = new Set(known.filter(isHeading).map(({ meaning }) => meaning));
  const goalStyle = (known.find(({ meaning, style }) => meaning?.section === 'goal' && style !== 'bullet') ?? known[0])
    ?.style;

  let hasGoal = false;

  function isTitle(label: Label, current: Label | undefined, next: Label | undefined): boolean {
    if (label.style === 'bullet') return goalStyle === 'bullet' && headed.size === 0 && label.meaning !== null;
    if (label.meaning && isHeading(label)) return true;
    // "Never: push to main" reads correctly where it stands, and says nothing about the lines after it.
    if (label.rest && /^(?:never|avoid|do not|don['’]t|must not)$/i.test(label.title)) return false;
    if (label.meaning?.section === 'goal' && label.rest && hasGoal) return false;
    if (label.meaning) return !headed.has(label.meaning);
    if (!current) return isHeading(label);
    const isFirstInSection = !current.rest && !hasText(lines, current.line + 1, label.line);
    if (label.style === 'underlined' && !hasText(lines, label.line + 2, next?.line ?? lines.length)) return false;
    if (label.style === 'underlined' && isFirstInSection && current.style !== 'underlined') return false;
    if (isHeading(label)) {
      const isNested = label.depth > current.depth && current.meaning !== null;
      return !isNested || (current.meaning?.section === 'goal' && !isFirstInSection);
    }
    if (isHeading(current) && headed.size > 0) return false;
    if (isUsualExtra(label.title)) return true;
    const standsOut = label.style === 'bold' || (!label.rest && isBlank(lines[label.line - 1]));
    return label.style === goalStyle && standsOut && !isFirstInSection && wordCount(label.title) <= 4;
  }

  const titles: Label[] = [];
  labels.forEach((label, index) => {
    const next = labels[index + 1];
    if (!isTitle(label, titles.at(-1), next?.meaning ? next : undefined)) return;
    titles.push(label);
    hasGoal ||= label.meaning?.section === 'goal';
  });
  return titles;
}

function hasText(lines: string[], from: number, to: number): boolean {
  for (let index = from; index < to; index++) {
    if (!isBlank(lines[index]) && !UNDERLINE.test(lines[index] ?? '')) return true;
  }
  return false;
}
