import { EMPTY_HANDOFF, FORMAT_VERSION, type Handoff, LIST_SECTIONS, SECTION_TITLES, type Section } from './content';
import { entriesOf, textOf } from './entries';
import { cleanLines, dedent } from './markdown';
import { type FileSection, splitSections } from './sections';
import { standsInForGoal } from './titles';

export interface ParsedHandoff {
  handoff: Handoff;
  /** Titles of those of the five sections that the file lacks. */
  missing: string[];
}

const FORMAT_LINE = /^<!-- PromptPilot handoff, format (\d+)\b.*-->\s*$/;
const ALREADY_NEGATIVE = /^[*_]{0,2}(?:no|not|never|don['’]?t|do not|avoid|we (?:won['’]t|will not|are not))\s/i;
export const DONE_TITLE = 'Already done';

/** A `problem` completes the sentence "handoff.md ...". */
export function parseHandoff(text: string): ParsedHandoff | { problem: string } {
  const lines = cleanLines(text);
  const version = FORMAT_LINE.exec(lines[0] ?? '')?.[1];
  if (Number(version) > FORMAT_VERSION) {
    return { problem: `was written by a newer PromptPilot (format ${version}). Update PromptPilot to read it` };
  }
  const sections = withGoal(splitSections(dedent(version ? lines.slice(1) : lines)));
  const found = new Set(sections.flatMap(({ meaning }) => meaning?.section ?? []));
  if (!found.has('goal') && found.size < 2) {
    const expected = Object.values(SECTION_TITLES).join(', ');
    return { problem: `is not a handoff: it has no Goal section. A handoff has the headings ${expected}` };
  }
  const handoff = collect(sections);
  if (!handoff.goal && [...LIST_SECTIONS, 'extras' as const].every((name) => handoff[name].length === 0)) {
    return { problem: 'has nothing under Goal or any other heading' };
  }
  const all: Section[] = ['goal', ...LIST_SECTIONS];
  return { handoff, missing: all.filter((name) => !found.has(name)).map((name) => SECTION_TITLES[name]) };
}

/** A "Summary" is the goal of a file that is plainly a handoff and names no other. */
function withGoal(sections: FileSection[]): FileSection[] {
  const found = new Set(sections.flatMap(({ meaning }) => meaning?.section ?? []));
  const standIn = found.has('goal') || found.size < 2 ? null : sections.find(({ title }) => standsInForGoal(title));
  return sections.map((each) => (each === standIn ? { ...each, meaning: { section: 'goal', prefix: '' } } : each));
}

function collect(sections: FileSection[]): Handoff {
  const handoff = structuredClone(EMPTY_HANDOFF);
  const goals: string[] = [];
  const done: string[] = [];
  for (const { title, meaning, lines } of sections) {
    if (!meaning) {
      const text = textOf(lines);
      if (text || !/^(?:(?:session )?hand-?off)?$/i.test(title)) handoff.extras.push({ title: title || 'Notes', text });
    } else if (meaning.section === 'goal') {
      goals.push(textOf(lines));
    } else {
      for (const entry of entriesOf(lines, meaning.section === 'files')) {
        const text = ALREADY_NEGATIVE.test(entry.text) ? entry.text : meaning.prefix + entry.text;
        if (entry.done && meaning.section === 'openItems') done.push(`- ${text}`);
        else handoff[meaning.section].push(text);
      }
    }
  }
  if (done.length > 0) handoff.extras.push({ title: DONE_TITLE, text: done.join('\n') });
  return { ...handoff, goal: goals.filter(Boolean).join('\n\n') };
}
