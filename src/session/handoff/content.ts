import * as z from 'zod';

/** What a handoff file says. */
export const Handoff = z.object({
  goal: z.string(),
  decisions: z.array(z.string()),
  files: z.array(z.string()),
  openItems: z.array(z.string()),
  constraints: z.array(z.string()),
  /** Sections beyond the five, and text before the first of them. */
  extras: z.array(z.object({ title: z.string(), text: z.string() })),
});
export type Handoff = z.infer<typeof Handoff>;

export const LIST_SECTIONS = ['decisions', 'files', 'openItems', 'constraints'] as const;
export type Section = 'goal' | (typeof LIST_SECTIONS)[number];

export const SECTION_TITLES: Record<Section, string> = {
  goal: 'Goal',
  decisions: 'Decisions made',
  files: 'Files touched',
  openItems: 'Open items',
  constraints: 'Constraints',
};

/** Extra sections that are never shortened. None of these titles may read as one of the five. */
export const WHOLE_TITLES = {
  plan: 'Latest plan',
  tasks: "The agent's task list",
  unfinished: 'Unfinished tasks as they were typed',
  reply: 'Latest reply',
};

export const EMPTY_HANDOFF: Handoff = {
  goal: '',
  decisions: [],
  files: [],
  openItems: [],
  constraints: [],
  extras: [],
};

export const FORMAT_VERSION = 1;
/** The language of a code fence that holds one entry exactly, because Markdown would read it as something else. */
export const VERBATIM = 'verbatim';
/** Stands in an empty section. */
export const NONE = '(none)';
