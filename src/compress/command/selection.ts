import { pipelinesOf } from './shell';

const RUNNER = /test|jest|mocha|rspec|phpunit|gradle|mvn|^ava$/i;
/** Options that pick tests by name or mark, in the runners that have them, and pytest's `file::name`. */
const SELECTS =
  /^(?:-(?:[kmtgfe]|(?:test\.)?run|Dtest)|--(?:testNamePattern|test-name-pattern|f?grep|(?:gtest_)?filter|tests|match|example))(?:=|$)|::/;

export function namesRunner(words: string[]): boolean {
  return words.some((word) => RUNNER.test(word));
}

/** Whether the command picks tests by name. A misspelt name picks none, and the run still passes. */
export function selectsTests(command: string): boolean {
  return pipelinesOf(command)
    .flat()
    .some(({ words }) => {
      const runner = words.findIndex((word) => RUNNER.test(word));
      if (runner < 0) return false;
      const args = words.slice(runner + 1);
      // Cargo takes the name without an option, and `-R` is a reporter everywhere but in CTest.
      const isCargoName = (word: string, index: number): boolean =>
        /^(?!run$)\w+$/.test(word) && !/^(?:-p|-j|--(?:package|features|bin))$/.test(args[index - 1] ?? '');
      if (words[runner - 1] === 'cargo' && args.some(isCargoName)) return true;
      return args.some((word) => SELECTS.test(word) || (word === '-R' && words[runner] === 'ctest'));
    });
}
