import { anyOf } from './lines';

const HEADING = anyOf(
  [
    // npm, Yarn, Nx, Gradle, make, Maven
    /> (?:\S+@\S+ |nx run |Task :)|g?make(?:\[\d+\])?: Entering directory |\[INFO\] (?:Building \S|-+< )/,
    // A CI system's step, and a command that the shell echoes
    /##\[group\]|::group::|\$ \w|\++ (?:cd|pushd) /,
    // What a script prints between its parts. Runners and diffs draw with the same characters.
    / {0,4}(?:={2,40}>?|-{2,40}>?|#{2,6}|>{2,6}) (?!FAIL|PASS|SKIP|RUN|PAUSE|CONT|NAME|Captured)(?<! --> )[\w@./]/,
  ],
  '^',
);

/** Whether a line is known to start a package, a task or a command. Nothing is grouped across such a line. */
export function isHeading(line: string): boolean {
  return HEADING.test(line);
}
