import { diffArrays, diffLines } from 'diff';

export interface DiffPart {
  kind: 'same' | 'added' | 'removed';
  text: string;
}

/** Diffing costs length times edits, so both are bounded. */
const MAX_WORD_DIFF_CHARACTERS = 40_000;
const LIMIT = { maxEditLength: 600 };

/** A word keeps the space after it, and a path is one word. Closing punctuation and CJK characters stand alone. */
const WORD_BREAK = /(?<=\s)(?=\S)|(?<=\S)(?=[.,;:!?](?:\s|$))|(?<=[\u3001-\u9fff])(?=\S)/;

const comparator = (left: string, right: string): boolean => left.trimEnd() === right.trimEnd();
const size = (...texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

function byWord(before: string, after: string): DiffPart[] {
  const isSmall = size(before, after) <= MAX_WORD_DIFF_CHARACTERS;
  const changes = isSmall && diffArrays(before.split(WORD_BREAK), after.split(WORD_BREAK), { ...LIMIT, comparator });
  if (changes) return changes.map((change) => ({ kind: kindOf(change), text: change.value.join('') }));
  const whole: DiffPart[] = [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
  return whole.filter(({ text }) => text !== '');
}

function kindOf({ added, removed }: { added: boolean; removed: boolean }): DiffPart['kind'] {
  if (added) return 'added';
  return removed ? 'removed' : 'same';
}

/** A huge prompt is mostly a pasted log that the rewrite keeps: match whole lines, then words in what is left. */
function byLine(before: string, after: string): DiffPart[] {
  const parts: DiffPart[] = [];
  let budget = MAX_WORD_DIFF_CHARACTERS;
  for (const change of diffLines(before, after, { ...LIMIT, ignoreNewlineAtEof: true }) ?? []) {
    const previous = parts.at(-1);
    if (change.added && previous?.kind === 'removed' && size(previous.text, change.value) <= budget) {
      budget -= size(previous.text, change.value);
      parts.splice(-1, 1, ...byWord(previous.text, change.value));
    } else parts.push({ kind: kindOf(change), text: change.value });
  }
  return parts.length > 0 ? parts : byWord(before, after);
}

export function wordDiff(before: string, after: string): DiffPart[] {
  return size(before, after) <= MAX_WORD_DIFF_CHARACTERS ? byWord(before, after) : byLine(before, after);
}
