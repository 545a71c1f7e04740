// What a check asks git. It asks only about a call that a rule could forbid.
import { resolve } from 'node:path';
import { programOf } from '../shell/arguments';
import type { Run } from '../shell/effects';
import { type GitCommand, gitCommandOf } from '../shell/git';
import { literal } from '../shell/parse';
import { unlessFailing } from '../workspace/errors';
import { gitSync, splitAtNul } from '../workspace/git';
import type { Environment } from '../workspace/state-folder';

/** Where a call is made. `root` is a checkout of the project. Both paths are absolute. */
export interface Site {
  root: string;
  cwd: string;
  git: AskGit;
}

/** The entries that git prints with `-z`. None if it fails, as outside a repository. */
export type AskGit = (folder: string, args: string[], input?: string) => string[];

export interface GitRun extends GitCommand {
  folder: string;
  run: Run;
}

/** Where the folder cannot be followed, it is taken to be the agent's own. */
export function gitRunOf(run: Run, { cwd }: Site): GitRun | null {
  const [program = '', ...args] = run.words;
  if (programOf(program) !== 'git') return null;
  const command = gitCommandOf(args.map(literal));
  const folders = command.folders.map(({ text }) => text).filter((text) => !/[$`]/.test(text));
  return { ...command, run, folder: resolve(run.cwd ?? cwd, ...folders) };
}

/** For one check. It asks each question once. */
export function askingGit(env: Environment): AskGit {
  const answers = new Map<string, string[]>();
  return (folder, args, input) => {
    const question = JSON.stringify([folder, args, input]);
    const answer = answers.get(question) ?? splitAtNul(unlessFailing(() => gitSync(folder, args, env, input)) ?? '');
    answers.set(question, answer);
    return answer;
  };
}
