import type { Family } from '../family';
import { bytesOf, endOfRun, isBlank, sectionsOf } from '../lines';

const COMMIT = /^commit ([0-9a-f]{10})[0-9a-f]{30,54}( .*)?$/m;
const AUTHOR = /^Author: (([^<]*)<[^>]*>)$/;
const DATE = /^Date: +(?:[A-Z][a-z]{2} (?=[A-Z]))?(.+)$/;
/** Up to this many commits keep their whole message, whatever the room. */
const ALWAYS_IN_FULL = 20;

interface Commit {
  heading: string[];
  body: string[];
  /** Its statistics or patch, and anything else up to the next commit. */
  rest: string[];
}

/** `git log` and `git show` in the default format: hash, date, author and subject on one line. */
export const gitLog: Family = {
  name: 'git-log',
  sign: COMMIT,
  shorten(lines, job) {
    const commits = sectionsOf(lines, (line) => COMMIT.test(line)).map(commitOf);
    const inFull = commits.flatMap(({ heading, body, rest }) => heading.concat(body, rest));
    const signOffs = lines.filter(isSignOff).length;
    job.leaveOut('sign-offs', signOffs - inFull.filter(isSignOff).length);
    if (commits.length <= ALWAYS_IN_FULL || bytesOf(inFull) <= job.room) return inFull;
    const brief = commits.flatMap(({ heading, rest }) => heading.concat(rest));
    job.leaveOut('message bodies, for lack of room', inFull.length - brief.length);
    return brief;
  },
};

function isSignOff(line: string): boolean {
  return line.startsWith('    Signed-off-by: ');
}

function commitOf(section: string[]): Commit {
  const isMerge = section[1]?.startsWith('Merge: ') === true;
  const start = isMerge ? 2 : 1;
  const [, hash, refs = ''] = COMMIT.exec(section[0] ?? '') ?? [];
  const [, author, name = ''] = AUTHOR.exec(section[start] ?? '') ?? [];
  const date = DATE.exec(section[start + 1] ?? '')?.[1];
  if (!hash || !author || !date || section[start + 2] !== '') return { heading: [], body: [], rest: section };

  const end = endOfRun(section, start + 3, (line) => line.startsWith('    '));
  const message = section.slice(start + 3, end);
  const body = message.slice(endOfRun(message, 0, (line) => !isBlank(line)));
  const subject = message.slice(0, message.length - body.length).map((line) => line.trim());
  const parents = isMerge ? ` (${section[1]})` : '';
  const rest = section.slice(end);
  const hasPatch = rest.some((line) => line.startsWith('diff --'));
  return {
    heading: [`${hash}${refs}${parents} ${date}, ${name.trim()}: ${subject.join(' ')}`],
    body: body.filter((line) => !isBlank(line) && line !== `    Signed-off-by: ${author}`),
    rest: hasPatch ? rest : rest.filter((line) => line !== ''),
  };
}
