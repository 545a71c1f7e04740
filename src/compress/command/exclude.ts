import { MAX_NESTING } from '../../shell/parse';
import { pipelinesOf } from '../../shell/pipelines';
import { fromProgram, programOf, SHELL, WRAPPER } from './programs';

/** Whether any command of the line starts with the words of a pattern, in which `*` matches anything. */
export function isExcluded(command: string, patterns: string[]): boolean {
  const wanted = patterns.map((pattern) => pattern.trim().toLowerCase().split(/\s+/).join(' ')).filter(Boolean);
  if (wanted.length === 0) return false;
  const spellings = [command.trim(), ...spellingsOf(command, 0)].map((text) => `${text.toLowerCase()} `);
  return wanted.some((pattern) => spellings.some((text) => startsLike(text, `${pattern} `)));
}

/** Each command of the line, with and without its program's folder, and whatever a wrapper may go on to run. */
function spellingsOf(command: string, depth: number): string[] {
  return pipelinesOf(command)
    .flat()
    .flatMap((stage) => {
      const words = fromProgram(stage.words);
      const program = programOf(words[0]);
      const starts = SHELL.has(program) || WRAPPER.has(program) ? words : words.slice(0, 1);
      return starts.flatMap((word, index) => {
        if (SHELL.has(program) && depth < MAX_NESTING && word.includes(' ')) return spellingsOf(word, depth + 1);
        const args = words.slice(index + 1);
        return [word, programOf(word)].map((name) => [name, ...args].join(' '));
      });
    });
}

function startsLike(text: string, pattern: string): boolean {
  const [first = '', ...pieces] = pattern.replace(/ \* $/, ' ').split('*');
  if (!text.startsWith(first)) return false;
  let end = first.length;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, end);
    end = at + piece.length;
    return at >= 0;
  });
}
