import type { Family } from '../family';
import { anyOf, replaceRuns } from '../lines';

const COMPILER_CALL = /(?:\S*\/)?(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?) -| {2}(?:CC|CXX|CCLD|AR) +\S+$/;
const ONE_FILE_STEP = anyOf([COMPILER_CALL, /\[[ \d%/]{1,12}\] Building \w+ object /], '^');

/** Whether a line only announces the next file of a build, and so starts no new package or task. */
export function compilesOneFile(line: string): boolean {
  return ONE_FILE_STEP.test(line);
}

/** Steps that an installer or a build announces on its way. Outcomes and warnings are not among them. */
const STEPS = [
  // npm, pnpm, Yarn
  /npm (?:http (?:fetch [A-Z]+ [23]\d\d|cache) |timing |sill(?:y)? )/,
  /Progress: resolved \d|➤ YN0013: |\[\d\/\d\] (?:Resolving|Fetching|Linking|Building) /,
  // pip, conda
  /(?:Collecting \S+|Processing \S+\.whl)(?: \(from |$)|Requirement already satisfied: .*\(from (?!-r)/,
  / *(?:Downloading|Using cached) \S+(?: \([\d.]+ ?\w+\))?$| *[━╸╺]{10}/,
  / +(?:Installing build dependencies|Getting requirements|Preparing metadata|Building wheel).*(?:started|done'?)$/,
  / +(?:Created wheel for|Stored in directory:|Obtaining dependency information) |(?:Unl|L)inking \S+-\S+-\S+$/,
  // apt, apk
  /(?:Get|Hit):\d+ |Selecting previously unselected |\(Reading database |Preparing to unpack /,
  /(?:Unpacking|Setting up|Processing triggers for) \S+ \(.*\.\.\.$/,
  // Cargo, Go, Bundler, Composer
  / +(?:Compiling|Checking|Downloaded|Downloading|Fresh) [\w-]+ v\d|go: downloading /,
  /(?:Fetching|Using) [\w-]+ \d[\w.]*$| {2}- (?:Downloading|Locking) \S+ \(/,
  // Maven, Gradle
  /(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: |Progress \(\d+\): |\[INFO\] --- .* ---$/,
  /\[INFO\] (?:skip non existing|Copying \d+ resource|Using '[\w-]+' encoding|Changes detected|Nothing to compile)/,
  // Whether a task that tests or checks ran is an outcome, and so is a skipped task or one with nothing to compile.
  /> Task :(?!\S{0,200}(?:[Tt]est|[Cc]heck|[Ll]int)(?: |$)|(?:\S{0,200}:)?(?:test(?!Classes)|check|lint|verify)[^:\s]{0,80}(?: |$))\S+(?: (?:UP-TO-DATE|FROM-CACHE)|(?<=Resources) NO-SOURCE)?$/,
  // make, CMake, Ninja, configure
  /\[(?: {0,2}\d+%|\d+\/\d+)\] (?:Building|Linking|Built target|Generating|Compiling) /,
  COMPILER_CALL,
  /-- (?:Detecting|Check for working) |checking .*\.\.\. (?:\(cached\) )?yes$/,
  // Docker, Git, wget
  /[0-9a-f]{12}: (?:Pull|Waiting|Download|Verifying|Extracting|Already exists|Pushed|Preparing|Layer already)/,
  /#\d+ (?:(?:extracting |resolve )?sha256:|transferring |DONE [\d.]+s$|CACHED$)| ---> (?:Running in )?[0-9a-f]{12}$/,
  /(?:remote: )?(?:Enumerating|Counting|Compressing|Receiving|Resolving|Writing) (?:objects|deltas): /,
  / *\d+K(?: \.{10}){5} /,
];

/** BuildKit puts the step's number and its time before whatever the step prints. */
const STEP = anyOf(STEPS, String.raw`^(?:#\d+ \d+\.\d+ )?`, 'm');

/** What Maven prints around every run. */
const BOILERPLATE =
  /^(?:\[(?:INFO|ERROR)\] ?-*$|\[ERROR\] (?:To see the full stack|Re-run Maven|For more information about|(?:-> )?\[Help 1\]))/;

/** Installers and builds. The last step of each run stays, because it names the subject of whatever comes next. */
export const buildProgress: Family = {
  name: 'build-progress',
  sign: STEP,
  shorten: (lines, job) =>
    replaceRuns(
      lines,
      (line) => STEP.test(line) || BOILERPLATE.test(line),
      (run) => {
        const kept = run.filter((line) => !BOILERPLATE.test(line)).slice(-1);
        job.leaveOut('progress', run.length - kept.length);
        return kept;
      },
    ),
};
