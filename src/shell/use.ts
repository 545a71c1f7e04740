import type { ShellWord } from './parse';

/**
 * Which files outside `.git` can change, from the narrowest to the widest. `nothing` and `named` are known and never
 * guessed. With `git`, HEAD moves, a stash is popped or a submodule is filled.
 */
export const REACHES = ['nothing', 'named', 'git', 'anything'] as const;
export type Reach = (typeof REACHES)[number];

export const widest = (one: Reach, other: Reach): Reach =>
  REACHES.indexOf(one) > REACHES.indexOf(other) ? one : other;

export interface Write {
  /** Absolute, with links not resolved. A folder stands for all that is in it. */
  path: string;
  /** A removal takes a link and not what it points to. */
  removes: boolean;
  /** Git puts back what it holds of the file. */
  restores?: boolean;
}

export interface Copy {
  sources: ShellWord[];
  /** Each source is written to it, or into it if it is a folder. */
  destination: ShellWord;
}

/** A read of whole folders. Files are picked and left out by patterns as in .gitignore. */
export interface Sweep<Folder = string> {
  /** For a program, none means the working folder. */
  folders: Folder[];
  /** None means every file. */
  picks: string[];
  skips: string[];
  skipsIgnored?: boolean;
  skipsHidden?: boolean;
}

/** What one program does with its arguments. */
export interface Use {
  reach: Reach;
  reads?: ShellWord[];
  /** Patterns for the files to search. */
  filters?: ShellWord[];
  sweep?: Sweep<ShellWord>;
  /** It prints the names of these files, which a later program of the line may read. */
  lists?: Sweep<ShellWord>;
  writes?: ShellWord[];
  removes?: ShellWord[];
  restores?: ShellWord[];
  copy?: Copy;
}
