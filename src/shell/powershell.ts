// What PowerShell's own commands read and write. Their arguments can be code, so none is known to write nothing else.
import { setOf } from './arguments';
import type { ShellWord } from './parse';
import type { Use } from './use';

const SWITCH = /^-(?:force|recurse|append|nonewline|passthru|noclobber|verbose|confirm.*)$/i;
const WRITERS = setOf('set-content add-content clear-content out-file tee-object new-item');
const MOVERS = setOf('remove-item rename-item move-item copy-item');

export function powerShellUse(program: string, args: ShellWord[]): Use | null {
  if (!WRITERS.has(program) && !MOVERS.has(program)) return null;
  const reach = 'anything';
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  const after = (option: RegExp): ShellWord[] => args.filter((_, index) => option.test(args[index - 1]?.text ?? ''));
  const unnamed = args.filter(({ text }, index) => {
    const before = args[index - 1]?.text ?? '';
    return !text.startsWith('-') && (!before.startsWith('-') || SWITCH.test(before));
  });
  const [path, second] = [...after(/^-(?:literal|file)?path$/i), ...unnamed];
  if (!path || has(/^-whatif$/i) || (program === 'new-item' && has(/^(?:directory|-name)$/i))) return { reach };
  if (WRITERS.has(program)) return { reach, writes: [path] };
  if (program === 'remove-item' || program === 'rename-item') return { reach, removes: [path] };
  const destination = after(/^-destination$/i)[0] ?? second;
  const copy = destination && { sources: [path], destination };
  return { reach, copy, reads: [path], removes: program === 'move-item' ? [path] : [] };
}
