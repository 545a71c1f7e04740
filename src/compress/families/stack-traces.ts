import type { Family, Job } from '../family';
import { anyOf, append, endOfRun, indentOf } from '../lines';

/** The language's own code and test runners: never where the fault is. */
const RUNTIME = anyOf([
  /\bnode:|\(<anonymous>\)|\(index \d+\)|node_modules[\\/](?:@?jest|@?vitest|mocha|chai|expect|tinypool|ava)\b/,
  /<frozen |[\\/](?:_pytest|pluggy)[\\/]|[\\/]lib[\\/]python\d[\d.]*[\\/](?!site-|dist-)/,
  /^\s+(?:at )?(?:java\.\w+(?:@[\w.-]+)?\/|(?:javax?|jdk|sun|kotlin|scala|junit|System|Xunit|NUnit)\.)/,
  /^\s+(?:at )?(?:app\/\/)?org\.(?:junit|opentest4j|testng|gradle|assertj|hamcrest|apache\.maven\.(?:surefire|plugin))\./,
  /\/rustc\/\w+\/|\/rustlib\/|\/(?:sysdeps|nptl|csu)\/|\/src\/(?:runtime|testing|reflect)\/\w+\.(?:go|s):/,
  /\/(?:rspec-\w+|minitest)-\d|\/lib\/ruby\/\d/,
]);
const PACKAGE = anyOf([
  /node_modules[\\/]|(?:site|dist)-packages[\\/]|\.cargo[\\/]registry|\/pkg\/mod\/|\/gems\//,
  /\bat org\.(?:springframework|hibernate|mockito|eclipse\.jetty|apache\.(?:catalina|tomcat|coyote))\./,
  /\bat (?:com\.fasterxml|io\.netty|jakarta|reactor|Microsoft)\./,
]);

const ONE_LINE_FRAME =
  /^\s+(?:at \S.*(?:[\d)]|\.jar:[^\]]{0,40}\])$|❯ \S.*:\d+:\d+$|(?:from|#) \S+:\d+:in |File ".*", line \d+ in )/;
/** In a TAP report and in JUnit's console, frames have no `at`. */
const BARE_FRAME =
  /^ +(?:[\w.<>]+ ){0,3}(?:[\w.<>$/]*\((?:[^\s()]+:\d+|Native Method)\)|\(index \d+\)|node:[\w/-]+:\d+:\d+)$/;
const PYTHON_FRAME = /^ +(?:\| +)?File "[^"]+", line \d+, in /;
const RUST_FRAME = /^ {1,4}\d{1,3}: +\S/;
const GO_LOCATION = /^\t\S+\.(?:go|s):\d+(?: \+0x\w+)?$/;
const UNDERLINE = /^ +[~^]+$/;
/** Python frames that keep their source line, from the innermost outwards. */
const PYTHON_FRAMES_IN_FULL = 2;

interface Frame {
  lines: string[];
  origin: 'project' | 'package' | 'runtime';
}

export function isLibraryFrame(text: string): boolean {
  return RUNTIME.test(text) || PACKAGE.test(text);
}

/** Stack traces of Node, Python, the JVM, .NET, Go, Rust and Ruby. A frame that is not known to be a library's stays. */
export const stackTraces: Family = {
  name: 'stack-traces',
  sign: /^[ \t]{1,40}(?:at \S|❯ \S|File "|stack: |MethodSource |(?:from|#) \S+:\d+:in )|^goroutine \d/m,
  shorten(lines, job) {
    const result: string[] = [];
    const shown = new Set<string>();
    let inRustTrace = false;
    for (let index = 0; index < lines.length; ) {
      const first = lines[index] ?? '';
      const frames: Frame[] = [];
      for (let end = endOfFrame(lines, index, inRustTrace); end > index; end = endOfFrame(lines, index, inRustTrace)) {
        frames.push(frameOf(lines.slice(index, end)));
        index = end;
      }
      if (frames.length === 0) result.push(lines[index++] ?? '');
      else append(result, shortenTrace(frames, PYTHON_FRAME.test(first), shown, job));
      inRustTrace = first === 'stack backtrace:';
    }
    return result;
  },
};

/** Where the frame that starts at `index` ends, or `index` if none starts there. */
function endOfFrame(lines: string[], index: number, inRustTrace: boolean): number {
  const line = lines[index];
  const next = lines[index + 1] ?? '';
  if (line === undefined) return index;
  if (inRustTrace && RUST_FRAME.test(line)) return index + (/^ +at /.test(next) ? 2 : 1);
  if (GO_LOCATION.test(next) && /^created by |\)$/.test(line)) return index + 2;
  if (PYTHON_FRAME.test(line)) return endOfRun(lines, index + 1, (other) => indentOf(other) > indentOf(line));
  return ONE_LINE_FRAME.test(line) || BARE_FRAME.test(line) ? index + 1 : index;
}

function frameOf(lines: string[]): Frame {
  const [first = ''] = lines;
  const place = PYTHON_FRAME.test(first) ? first : (lines.at(-1) ?? '');
  const isRustRuntime = lines.length === 1 && /^ +\d+: +(?:0x\w+ - )?<*(?:std|core|alloc|test|unknown|__)/.test(first);
  if (isRustRuntime || RUNTIME.test(place)) return { lines, origin: 'runtime' };
  return { lines, origin: PACKAGE.test(place) ? 'package' : 'project' };
}

function shortenTrace(frames: Frame[], isPython: boolean, shown: Set<string>, job: Job): string[] {
  const outwards = isPython ? frames.toReversed() : frames;
  // Even outside the project, the innermost frame says who threw.
  const innermost = outwards.find(({ origin }) => origin !== 'runtime') ?? outwards[0];
  const own = frames.filter(({ origin }) => origin === 'project');
  const inFull = new Set([innermost, own[0], ...own.slice(-PYTHON_FRAMES_IN_FULL)]);
  const kept: string[] = [];
  for (const frame of frames) {
    if (frame.origin !== 'project' && frame !== innermost) continue;
    const [place = ''] = frame.lines;
    if (!isPython) append(kept, frame.lines);
    else if (inFull.has(frame))
      append(
        kept,
        frame.lines.filter((line) => !UNDERLINE.test(line)),
      );
    else if (!shown.has(place)) kept.push(place);
    if (isPython) shown.add(place);
  }
  job.leaveOut(
    'library or repeated stack frames',
    frames.reduce((sum, { lines }) => sum + lines.length, 0) - kept.length,
  );
  return kept;
}
