import { pipelinesOf } from '../../shell/pipelines';
import { programOf } from './programs';

/** Whether the command sorts by something other than the name, which makes the order of its lines the answer. */
export function asksForOrder(command: string): boolean {
  return pipelinesOf(command)
    .flat()
    .some(({ words }) =>
      words.some((word, index) => {
        const program = programOf(word);
        const has = (option: RegExp): boolean => words.slice(index + 1).some((other) => option.test(other));
        if (program === 'ls') return has(/^-[a-zA-Z1]{0,8}[tS]|^--sort/);
        // In PowerShell, `sort Length` names a property.
        if (program === 'sort' || program === 'sort-object') return has(/^(?!-u$|-z$|(?:full)?name$)/i);
        return program === 'rg' && has(/^(?:--sortr?=)?(?:modified|accessed|created)$/);
      }),
    );
}
