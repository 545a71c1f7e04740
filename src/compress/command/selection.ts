import { pipelinesOf } from '../../shell/pipelines';

const RUNNERS = ['test', 'jest', 'mocha', 'rspec', 'phpunit', 'gradle', 'mvn'];
/** Options that pick tests by name or mark, in the runners that have them. */
const SELECTORS = new Set(
  '-k -m -t -g -f -e -run -test.run -Dtest --testNamePattern --test-name-pattern --grep --fgrep --filter --gtest_filter --tests --match --example'.split(
    ' ',
  ),
);

export function isRunner(word: string): boolean {
  return word === 'ava' || RUNNERS.some((name) => word.includes(name));
}

/** Whether the command picks tests by name. A misspelt name picks none, and the run still passes. */
export function selectsTests(command: string): boolean {
  return pipelinesOf(command)
    .flat()
    .some(({ words }) => {
      const runner = words.findIndex(isRunner);
      if (runner < 0) return false;
      const args = words.slice(runner + 1);
      // Cargo takes the name without an option, and `-R` is a reporter everywhere but in CTest.
      const isCargoName = (word: string, index: number): boolean =>
        /^(?!run$)\w+$/.test(word) && !/^(?:-p|-j|--(?:package|features|bin))$/.test(args[index - 1] ?? '');
      if (words.slice(0, runner).includes('cargo') && args.some(isCargoName)) return true;
      if (words[runner] === 'ctest' && args.includes('-R')) return true;
      // pytest and unittest also take `-kname` and `-vk name`.
      if (/(?:py|unit)test$/.test(words[runner] ?? '') && args.some((word) => /^-[qsvx]{0,4}k/.test(word))) return true;
      return args.some((word) => SELECTORS.has(word.split('=')[0] ?? '') || word.includes('::'));
    });
}
