// Which of the errors that an editor reports in a turn's files were not there before it.
import { oneLine } from '../text/clip';
import { isCode } from './verdict';

export interface EditorError {
  line: number;
  message: string;
}

/** By path. A file that the editor has not analysed has no entry. */
export type ErrorsByFile = Map<string, EditorError[]>;

const MAX_ERRORS = 50;
const MESSAGE_LENGTH = 400;

/** Errors are matched by their words, since an edit moves their lines. */
export function newErrors(
  files: { path: string; change: string }[],
  before: ErrorsByFile,
  now: ErrorsByFile,
): { errors: string[]; notAnalysed: string[] } {
  const changed = files.filter(({ path, change }) => change !== 'deleted' && isCode(path));
  const errors = changed.flatMap(({ path, change }) => {
    const known = before.get(path)?.map(({ message }) => message) ?? [];
    const doubt = change === 'added' || before.has(path) ? '' : ' (the file was not analysed before the turn)';
    return (now.get(path) ?? []).flatMap(({ line, message }) => {
      const index = known.indexOf(message);
      if (index >= 0) known.splice(index, 1);
      return index >= 0 ? [] : `${path}:${line}: ${oneLine(message, MESSAGE_LENGTH)}${doubt}`;
    });
  });
  return {
    errors: errors.slice(0, MAX_ERRORS),
    notAnalysed: changed.map(({ path }) => path).filter((path) => !now.has(path)),
  };
}
