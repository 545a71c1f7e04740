import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../../text/lists';
import { pathInside } from '../../workspace/paths';

const IN_PARENTHESES = /\(@(?:"([^"\n]{1,256})"|([^\s"),]{1,256}))/g;

/** The prompt box completes a mention after "(" too, but Claude Code wants white space before it. */
export function missedMentions(task: string, cwd: string): string[] {
  const paths = unique([...task.matchAll(IN_PARENTHESES)].map(([, quoted, bare = '']) => quoted ?? bare));
  const isProjects = (file: string): boolean => pathInside(cwd, file) !== null && existsSync(file);
  return paths.filter((path) => isProjects(resolve(cwd, path))).map((path) => `@"${path}"`);
}
