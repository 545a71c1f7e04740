import { isDeepStrictEqual } from 'node:util';
import { EMPTY_HANDOFF, FORMAT_VERSION, type Handoff, LIST_SECTIONS, NONE, SECTION_TITLES, VERBATIM } from './content';
import { parseHandoff } from './parse';

const FORMAT_LINE = `<!-- PromptPilot handoff, format ${FORMAT_VERSION}. Edit it freely. -->`;
/** One line that starts with a word and goes on: no Markdown syntax can claim it. */
const PLAIN_ENTRY = /^(?!no(?:ne|thing)?\b|n\/a)\p{L}[ -~]*[!-~]$/iu;

/** Ordinary Markdown, except that text which would read back differently goes in a fence. */
export function formatHandoff(handoff: Handoff): string {
  if (readsBack(handoff)) return plainly(handoff);
  const entry = (name: (typeof LIST_SECTIONS)[number], text: string): string =>
    PLAIN_ENTRY.test(text) || readsBack({ [name]: [text] }) ? bullet(text) : fenced(text);
  return layOut(
    handoff.goal === '' || readsBack({ goal: handoff.goal }) ? handoff.goal : fenced(handoff.goal),
    LIST_SECTIONS.map((name) => handoff[name].map((text) => entry(name, text))),
    handoff.extras.map((extra) =>
      readsBack({ extras: [extra, extra] }) ? extra : { ...extra, text: fenced(extra.text) },
    ),
  );
}

function readsBack(part: Partial<Handoff>): boolean {
  const handoff = { ...EMPTY_HANDOFF, ...part };
  return isDeepStrictEqual(parseHandoff(plainly(handoff)), { handoff, missing: [] });
}

function plainly(handoff: Handoff): string {
  return layOut(
    handoff.goal,
    LIST_SECTIONS.map((name) => handoff[name].map(bullet)),
    handoff.extras,
  );
}

function layOut(goal: string, lists: string[][], extras: Handoff['extras']): string {
  const sections = [
    `## ${SECTION_TITLES.goal}\n${goal || NONE}`,
    ...LIST_SECTIONS.map((name, index) => `## ${SECTION_TITLES[name]}\n${lists[index]?.join('\n') || NONE}`),
    ...extras.map(({ title, text }) => `## ${title}\n${text}`),
  ];
  return `${[FORMAT_LINE, ...sections].join('\n\n')}\n`;
}

function bullet(text: string): string {
  return `- ${text.replace(/\n(?!\n)/g, '\n  ')}`;
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${VERBATIM}\n${text}\n${fence}`;
}
