// Checks what code can check of a brief. The typed words arrive either way, so a brief that fails is only dropped.

import { wordsIn } from '../../text/words';
import type { FileIndex } from '../../workspace/file-index';
import type { ExecutionSpec } from '../spec';
import { faultOfForm } from './form';
import { inventedIn, namesMissingFile } from './invented';
import { reversedIn } from './prohibitions';

export interface Candidate {
  typed: string;
  brief: string;
  /** Earlier turns and standing constraints. What a brief takes from them is not invented. */
  memory: string[];
  files: FileIndex | null;
}

export interface Checked {
  /** Empty if it failed or adds nothing. */
  brief: string;
  fault: string | null;
}

export function checkBrief({ typed, brief, memory, files }: Candidate): Checked {
  const [typedWords, briefWords] = [wordsIn(typed), wordsIn(brief)];
  if (briefWords.length === 0 || briefWords.join(' ') === typedWords.join(' ')) return { brief: '', fault: null };
  const fault =
    faultOfForm(typed, brief) ?? inventedIn(brief, [typed, ...memory].join('\n'), files) ?? reversedIn(typed, brief);
  return { brief: fault || onlyOmits(typedWords, briefWords) ? '' : brief, fault };
}

type Known = Omit<Candidate, 'brief'>;

/** Null if it invents something. Later briefs may repeat what memory holds, so a record has to pass the same check. */
export function checkRecord(record: string, { typed, memory, files }: Known): string | null {
  return inventedIn(record, [typed, ...memory].join('\n'), files) ? null : record;
}

/** A click makes an option the user's own words, so none may name a file that the model made up. */
export function realOptions({ options }: ExecutionSpec, { typed, memory, files }: Known): string[] {
  return options.filter((option) => !namesMissingFile(option, [typed, ...memory].join('\n'), files));
}

/** The typed words with some left out say nothing new, and may have lost a "should we" or an "old". */
function onlyOmits(typed: string[], brief: string[]): boolean {
  return typed.reduce((found, word) => found + Number(word === brief[found]), 0) === brief.length;
}
