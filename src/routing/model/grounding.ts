// The small model's picture of the repository and the session, cut to a fixed size.
import { oneLine } from '../../text/clip';
import type { RouteRequest } from '../decision';
import type { Mask } from './mask';
import type { Repository } from './repository';

/** With the instructions and the schema, this keeps our part of a request under 1,500 tokens. */
const BUDGET = 600;
const MAX_ITEMS = 8;
/** Less of a sentence than this says nothing. */
const SMALLEST_EXCERPT = 12;

/**
 * We ship no tokenizer and the cap has to hold for any text, so this counts high: a token for every two common ASCII
 * letters, for each other character of the common alphabets, and for each byte of the rest.
 */
const PIECE = / ?[A-Za-z](?:(?<![jqxzJQXZ])[a-ik-pr-wy])?|./gsu;
const costOfPiece = (piece: string): number => (/^[\0-\x7fà-üа-яё]/.test(piece) ? 1 : Buffer.byteLength(piece));
const costOf = (text: string): number => (text.match(PIECE) ?? []).reduce((sum, piece) => sum + costOfPiece(piece), 0);

interface Section {
  label: string;
  /** The most useful first. */
  items: string[];
  /** The part of a long item that is worth keeping. Half a path is worth nothing. */
  keep: 'start' | 'end' | 'whole';
  weight: number;
}

export function groundedInput(request: RouteRequest, repository: Repository, mask: Mask): string {
  const sections = sectionsOf(request, repository)
    .filter(({ items }) => items.length > 0)
    .map((section) => ({
      ...section,
      items: section.items.slice(0, MAX_ITEMS).map((item) => asItem(mask.hide(item))),
    }));
  const rules = [
    request.letSlmAnswer ? 'You may answer.' : 'Leave answer null.',
    ...(request.autonomous || request.clarification || request.hasImages ? ['Do not clarify.'] : []),
  ];
  return `<context>\n${[rules.join(' '), ...fit(sections)].join('\n')}\n</context>\n<prompt>\n${mask.prompt}\n</prompt>`;
}

function sectionsOf(request: RouteRequest, { files, languages, testRunner, changed }: Repository): Section[] {
  const { prompt, clarification, activeFile, attachments, history, lastMessage, standingConstraints } = request;
  const isKnown = (path: string): boolean => files?.has(path) ?? false;
  const attached = attachments.map(({ path }) => (isKnown(path) ? path : 'some text'));
  if (request.hasImages) attached.push('an image');
  const matching = files?.matching(`${prompt} ${clarification?.answer ?? ''}`, MAX_ITEMS) ?? [];
  const present = (text: string | null | undefined): string[] => (text ? [text] : []);
  return [
    { label: 'Languages', items: languages, keep: 'whole', weight: 2 },
    { label: 'Tests', items: present(testRunner), keep: 'whole', weight: 2 },
    { label: 'Open file', items: present(activeFile).filter(isKnown), keep: 'whole', weight: 2 },
    { label: 'Attached for the agent', items: [...new Set(attached)], keep: 'end', weight: 2 },
    { label: 'Uncommitted', items: changed, keep: 'whole', weight: 2 },
    { label: 'Matching paths', items: matching, keep: 'whole', weight: 3 },
    { label: 'Standing rules', items: standingConstraints.toReversed(), keep: 'start', weight: 4 },
    { label: 'Earlier turns, newest first', items: history.toReversed(), keep: 'start', weight: 5 },
    { label: 'Agent last said', items: present(lastMessage), keep: 'end', weight: 3 },
    { label: 'The clarification answers', items: present(clarification?.question), keep: 'start', weight: 2 },
  ];
}

/** Each section gets its share of the budget. The modest ones go first, and leave what they do not need to the rest. */
function fit(sections: Section[]): string[] {
  const demand = ({ items, weight }: Section): number => items.join('').length / weight;
  const lines = new Map<Section, string | null>();
  let budget = BUDGET;
  let weights = sections.reduce((sum, { weight }) => sum + weight, 0);
  for (const section of sections.toSorted((first, second) => demand(first) - demand(second))) {
    const line = lineOf(section, (budget * section.weight) / weights);
    lines.set(section, line);
    budget -= line ? costOf(`${line}\n`) : 0;
    weights -= section.weight;
  }
  return sections.flatMap((section) => lines.get(section) ?? []);
}

function lineOf({ label, items, keep }: Section, budget: number): string | null {
  const kept: string[] = [];
  let room = budget - costOf(`${label}:`);
  for (const item of items) {
    const text = shortened(item, keep, room - costOf(' |'));
    if (!text) continue;
    kept.push(text);
    room -= costOf(`${text} |`);
  }
  return kept.length > 0 ? `${label}: ${kept.join(' | ')}` : null;
}

function shortened(item: string, keep: Section['keep'], room: number): string | null {
  const pieces = (keep === 'end' ? item.slice(-4 * BUDGET) : item.slice(0, 4 * BUDGET)).match(PIECE) ?? [];
  if (costOf(pieces.join('')) <= room) return item;
  if (keep === 'whole' || room < SMALLEST_EXCERPT) return null;
  let spent = costOf('…');
  const fits = (piece: string): boolean => {
    spent += costOfPiece(piece);
    return spent <= room;
  };
  return keep === 'end' ? `…${pieces.reverse().filter(fits).reverse().join('')}` : `${pieces.filter(fits).join('')}…`;
}

/** A line break or a tag in a file name or a message must not pass for part of our own layout. */
function asItem(text: string): string {
  return oneLine(text.replace(/<\/?(?:context|prompt)>/g, ' '));
}
