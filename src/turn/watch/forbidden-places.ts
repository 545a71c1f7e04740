// In a large checkout a snapshot is too slow for the hook at a turn's end. So the first one notes where a forbidden
// change would show: in the forbidden files, and in every folder, whose time tells of a new file.
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { forbidsPath } from '../../constraints/match';
import type { Constraint } from '../../constraints/record';
import { placesFile, storeFolder } from '../../session/layout';
import type { Manifest } from '../../workspace/snapshots/manifest';
import { writeWhole } from '../../workspace/snapshots/objects';
import { pauser } from '../../workspace/snapshots/pause';
import { readIfThere, type TurnFiles } from './looks';

interface Places {
  since: number;
  rules: string[];
  files: string[];
  folders: string[];
  /** The folders that a snapshot does not enter. */
  closed: string[];
}

type Watched = TurnFiles & { folder: string };

const MAX_FILES = 5000;
/** A file's time can lag the clock, and on FAT comes in steps of two seconds. */
const SLACK_MS = 2000;

const pathOf = ({ stateFolder, sessionId, id }: TurnFiles): string =>
  join(storeFolder(stateFolder), placesFile(sessionId, id));
const wordsOf = ({ forbids, allows, isReadOnly }: Constraint): string => JSON.stringify([forbids, allows, isReadOnly]);

export async function notePlaces(turn: Watched, start: Manifest, constraints: Constraint[]): Promise<void> {
  const pause = pauser();
  const files: string[] = [];
  for (const path of start.files.keys()) {
    if (constraints.some((each) => forbidsPath(each, [path])) && files.push(path) > MAX_FILES) return;
    await pause();
  }
  const closed = new Set([...start.ignored.keys()].filter((path) => !start.searched.includes(path)));
  const folders = ['.'];
  for (const folder of folders) {
    for (const entry of readdirSync(join(turn.folder, folder), { withFileTypes: true })) {
      const path = entry.isDirectory() && entry.name !== '.git' && posix.join(folder, entry.name);
      if (path && !closed.has(`${path}/`)) folders.push(path);
    }
    await pause();
  }
  const since = start.takenAt - SLACK_MS;
  const places: Places = { since, rules: constraints.map(wordsOf), files, folders, closed: [...closed] };
  writeWhole(pathOf(turn), JSON.stringify(places));
}

/** Among them is every file that has changed against these constraints. Null if that cannot be told. */
export function touchedPlaces(turn: Watched, constraints: Constraint[]): string[] | null {
  const places: Places | null = JSON.parse(readIfThere(pathOf(turn)) ?? 'null');
  if (!places || constraints.some((each) => !places.rules.includes(wordsOf(each)))) return null;
  const look = (path: string) => lstatSync(join(turn.folder, path), { throwIfNoEntry: false });
  const isTouched = (path: string): boolean => (look(path)?.ctimeMs ?? Number.POSITIVE_INFINITY) >= places.since;
  const known = new Set([...places.folders, ...places.closed.map((path) => path.slice(0, -1))]);
  const touched = places.files.filter(isTouched);

  function search(folder: string, isNew: boolean): void {
    for (const entry of look(folder)?.isDirectory()
      ? readdirSync(join(turn.folder, folder), { withFileTypes: true })
      : []) {
      const path = posix.join(folder, entry.name);
      if (entry.name === '.git' || touched.length > MAX_FILES) continue;
      if (entry.isDirectory() && !known.has(path)) search(path, true);
      else if (!entry.isDirectory() && (isNew || isTouched(path))) touched.push(path);
    }
  }
  for (const folder of places.folders.filter(isTouched)) search(folder, false);
  return touched.length > MAX_FILES ? null : touched;
}

export function forgetPlaces(turn: TurnFiles): void {
  rmSync(pathOf(turn), { force: true });
}
