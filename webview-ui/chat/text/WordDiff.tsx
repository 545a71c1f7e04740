import { type ReactElement, useMemo } from 'react';
import { sliceWhole } from '../../../src/text/clip';
import { plural } from '../../../src/text/numbers';
import { type DiffPart, wordDiff } from './word-diff';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;
/** How much of each end of a long part is shown. */
const EDGE = { same: 200, added: 2000, removed: 2000 };

function Part({ kind, text }: DiffPart): ReactElement {
  const Tag = TAGS[kind];
  const edge = EDGE[kind];
  if (text.length <= edge * 3) return <Tag>{text}</Tag>;
  return (
    <Tag>
      {sliceWhole(text, 0, edge)}
      <span className="gap">{plural(text.length - edge * 2, `${kind === 'same' ? 'unchanged' : kind} character`)}</span>
      {sliceWhole(text, text.length - edge)}
    </Tag>
  );
}

export function WordDiff({ before, after }: { before: string; after: string }): ReactElement {
  const parts = useMemo(() => wordDiff(before, after), [before, after]);
  return (
    <p className="word-diff verbatim">
      {parts.map((part, index) => (
        <Part key={index} {...part} />
      ))}
    </p>
  );
}
