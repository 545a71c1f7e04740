// Follows a shell's working folder.
import { homedir } from 'node:os';
import { literal, type ShellWord } from './parse';
import { locate } from './paths';

export interface Folder {
  /** Null after a `cd` that cannot be followed. */
  path: string | null;
  /** False if the shell may also be elsewhere, as after a `cd` that may have failed or been skipped. */
  isSure: boolean;
  /** For `cd -`. */
  previous?: Folder;
  /** For `popd`. */
  pushed?: Folder;
}

const LOST: Folder = { path: null, isSure: false };

/** Null if the program is not one that changes the folder. */
export function folderAfter(program: string, args: ShellWord[], from: Folder): Folder | null {
  const [target, ...others] = args.filter(({ text }) => !/^-(?:[-LP]|path|literalpath)$/i.test(text));
  switch (program) {
    case 'cd':
    case 'chdir':
    case 'set-location':
      if (others.length > 0) return LOST;
      if (target?.text === '-') return { ...(from.previous ?? LOST), previous: from, pushed: from.pushed };
      return folderAt(target ?? literal(homedir()), from);
    case 'pushd':
    case 'push-location':
      return target && !/^[-+]/.test(target.text) ? { ...folderAt(target, from), pushed: from } : LOST;
    case 'popd':
    case 'pop-location':
      return from.pushed && !target ? { ...from.pushed, isSure: from.isSure && from.pushed.isSure } : LOST;
    default:
      return null;
  }
}

export function folderAt(target: ShellWord, from: Folder): Folder {
  const path = locate(target, from.path);
  return { path, isSure: from.isSure && path !== null && !target.expands, previous: from, pushed: from.pushed };
}
