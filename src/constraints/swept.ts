// The files that a call reads without naming them: in a search or a copy of a folder, or in what git prints.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readArguments } from '../shell/arguments';
import type { Effects } from '../shell/effects';
import { printsLines } from '../shell/git';
import { isFolder, spelledOut } from '../shell/paths';
import type { Sweep } from '../shell/use';
import { checkoutAt } from '../workspace/checkouts';
import { unlessFailing } from '../workspace/errors';
import { pathInside } from '../workspace/paths';
import { forbidsPath, INSTALLED, matchesPath, onFiles } from './match';
import type { Bans } from './record';
import { type GitRun, gitRunOf, type Site } from './repository';

/** Enough to refuse the call, and to show the agent what to leave out. */
const MAX_FOUND = 10;
const MAX_SEARCHED_ENTRIES = 200_000;

/** The forbidden ones, each relative to its checkout. */
export function forbiddenSwept({ forbids, allows }: Bans, { sweeps, runs }: Effects, site: Site): string[] {
  if (!forbids.reads?.length) return [];
  const bans = onFiles(forbids.reads, allows.reads);
  const distinct = new Map(sweeps.map((sweep) => [JSON.stringify(sweep), sweep]));
  const printed = runs.flatMap((run) => gitRunOf(run, site) ?? []).flatMap((git) => printedBy(git, site));
  return [
    ...[...distinct.values()].flatMap((sweep) => sweep.folders.flatMap((folder) => foundIn(folder, sweep, bans, site))),
    ...printed.filter((file) => forbidsPath(bans, [file])).slice(0, MAX_FOUND),
  ];
}

/** The shallowest first. */
function foundIn(searched: string, sweep: Sweep, bans: Bans, { root, git }: Site): string[] {
  const folder = pathInside(searched, root) === null ? searched : root;
  const checkout = unlessFailing(() => checkoutAt(root, folder))?.folder ?? root;
  const start = pathInside(checkout, folder);
  if (start === null || !isFolder(folder)) return [];
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = new Set(sweep.skipsIgnored ? git(checkout, listing).map((path) => path.replace(/\/$/, '')) : []);
  const [picks, skips] = [sweep.picks.flatMap(spelledOut), sweep.skips.flatMap(spelledOut)];
  const isAmong = (patterns: string[], path: string): boolean =>
    patterns.some((pattern) => matchesPath(pattern, path) || matchesPath(pattern, path.slice(start.length)));

  const found: string[] = [];
  const folders = [start];
  let room = MAX_SEARCHED_ENTRIES;
  for (const parent of folders) {
    for (const entry of unlessFailing(() => readdirSync(join(checkout, parent), { withFileTypes: true })) ?? []) {
      const path = parent ? `${parent}/${entry.name}` : entry.name;
      if (room-- === 0 || found.length === MAX_FOUND) return found;
      // Ripgrep searches what a glob picks, ignored or not.
      const isPassedOver = ignored.has(path) || (sweep.skipsHidden && entry.name.startsWith('.'));
      if ((isPassedOver && !isAmong(picks, path)) || isAmong(skips, path)) continue;
      if (entry.isDirectory()) {
        if (!INSTALLED.includes(entry.name) || forbidsPath(bans, [path])) folders.push(path);
      } else if (forbidsPath(bans, [path]) && (picks.length === 0 || isAmong(picks, path))) found.push(path);
    }
  }
  return found;
}

/** Asks git for the names alone. It is given no option of the agent's but these, as others can run a program. */
function printedBy({ subcommand, args, folder }: GitRun, { root, git }: Site): string[] {
  const given = readArguments(args, 'e:n:A:B:C:S:G: max-count: since: author: grep:');
  if (!printsLines(subcommand, given) || !checkoutAt(root, folder)) return [];
  const texts = args.map(({ text }) => text);
  const paths = texts.includes('--') ? texts.slice(texts.indexOf('--') + 1) : [];
  if (subcommand === 'grep') {
    const { operands } = readArguments(args.slice(0, args.length - paths.length), 'e:f:A:B:C:m:');
    const named = operands.slice(given.has('-e') ? 0 : 1).map(({ text }) => text);
    const places = named.filter((text) => /^:|\*/.test(text) || existsSync(resolve(folder, text)));
    return git(folder, ['ls-files', '-z', '--full-name', '--', ...places, ...paths]);
  }
  const operands = given.operands
    .map(({ text }) => text)
    .filter((text) => !text.startsWith('-') && !paths.includes(text));
  // `HEAD:a.ts` names its file.
  if (!/^(?:diff|show|log)$/.test(subcommand) || operands.some((text) => /^[^:]+:/.test(text))) return [];
  const count = given.valuesOf('-n', '--max-count').map(({ text }) => `-${text}`);
  const options = [...texts, ...count].filter((text) => /^(?:--cached|--staged|--all|-\d+)$/.test(text));
  const ending = paths.length > 0 ? ['--', ...paths] : [];
  return git(folder, [
    subcommand,
    '--name-only',
    '-z',
    '--format=',
    ...(subcommand === 'diff' ? [] : ['--no-show-signature']),
    ...options,
    ...operands,
    ...ending,
  ]);
}
