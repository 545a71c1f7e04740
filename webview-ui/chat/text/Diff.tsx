import type { ReactElement } from 'react';
import { count } from '../../../src/text/numbers';
import { CappedList } from '../parts/CappedList';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };

const linesOf = (diff: string): string[] => diff.replace(/\n$/, '').split('\n');

/** Such as "+3 −1". */
export function lineCounts(diff: string): string {
  const counted = (sign: string, shown: string): string[] => {
    const lines = linesOf(diff).filter((line) => line.startsWith(sign)).length;
    return lines > 0 ? [shown + count(lines)] : [];
  };
  return [...counted('+', '+'), ...counted('-', '−')].join(' ');
}

export function Diff({ diff }: { diff: string }): ReactElement | null {
  if (diff === '') return null;
  return (
    <CappedList className="diff" label="Diff" items={linesOf(diff)} first={40}>
      {(line) => <code className={`verbatim ${KINDS[line.charAt(0)] ?? ''}`}>{line || ' '}</code>}
    </CappedList>
  );
}
