// Whether the tests that a brief names were among a turn's checks.
import { basename } from 'node:path';
import { checksIn } from './recognise';
import type { Checks } from './record';

export function withNamedTests(checks: Checks, tests: string[], root: string): Checks {
  if (tests.length === 0 || checks.state === 'none') return checks;
  const runs = checks.runs.filter(
    ({ status, command }) => status !== 'unknown' && checksIn(command, root).some(({ kind }) => kind === 'tests'),
  );
  const ranOf = (test: string): 'by-name' | 'suite' | 'no' => {
    const [file = '', name = file] = basename(test).split('::');
    const names = ({ command }: { command: string }): boolean =>
      command.split(/[\s'"=/]+/).some((word) => word === file || word.split('::').at(-1) === name);
    return runs.some(names) ? 'by-name' : runs.some(({ isPartial }) => !isPartial) ? 'suite' : 'no';
  };
  return { ...checks, named: tests.map((test) => ({ test, ran: ranOf(test) })) };
}
