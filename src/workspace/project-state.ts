// Which state folder is a project's. Each folder holds a record of its project, and keeps its name for good.
// The hooks load this, so it imports nothing slow, takes no lock, and usually needs no search.
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkoutsOf, textOf } from './checkouts';
import { fingerprint } from './fingerprint';
import { STORE_FORMAT } from './format';
import { takeInPathState } from './path-state';
import { pathInside } from './paths';
import { writePrivateFile } from './private-files';
import { hasChangedDisk, type Identity, identityOf, isSameProject, marked, stampOf } from './project-identity';

interface ProjectRecord extends Identity {
  v: number;
  formerPaths: string[];
  /** The birth time of the state folder. It changes when a home is restored from a backup, with its projects. */
  stateBorn: string | null;
}

const RECORD_FILE = 'project.json';

/** `home` is ours, and `root` is any checkout of the project. Nothing is written before the state folder exists. */
export function projectState(home: string, root: string): string {
  const seen = identityOf(root);
  const usual = usualState(home, seen.path);
  const record = recordIn(usual);
  const state = record && isOwner(record, usual, seen) ? usual : search(home, root, usual);
  try {
    if (!recordIn(state)) takeInCheckouts(home, state, root);
    if (existsSync(state)) keepRecord(home, state, seen.mark ? seen : marked(root));
  } catch {
    // A full or read-only disk. The search finds it again.
  }
  return state;
}

/** Each state folder, with its project's folder where that is recorded. */
export function allProjects(home: string): { state: string; folder: string | null }[] {
  const parent = join(home, 'workspaces');
  const states = (existsSync(parent) ? readdirSync(parent) : []).map((name) => join(parent, name));
  return states.filter((state) => !isLink(state)).map((state) => ({ state, folder: recordIn(state)?.path ?? null }));
}

/** The name that the first project at a path gets. Format 2 gave one to each checkout. */
export function stateByPath(home: string, path: string): string {
  const readableName = basename(path)
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 40);
  return join(home, 'workspaces', `${readableName}-${fingerprint(path)}`);
}

/** False for a project that took the place of another, or was moved here. */
export function isFirstAtItsPath(state: string): boolean {
  const record = recordIn(state);
  return record ? state.endsWith(fingerprint(record.path)) : /-[\da-f]{16}$/.test(state);
}

/** A stored absolute path, after the project was renamed or moved. */
export function presentPath(state: string, path: string): string {
  const record = recordIn(state);
  if (!record || checkoutsOf(record.path).some(({ folder }) => pathInside(folder, path) !== null)) return path;
  const [inside] = record.formerPaths.flatMap((former) => pathInside(former, path) ?? []);
  return inside === undefined ? path : join(record.path, inside);
}

/** Whether it is no longer where it was last seen. It may only have been renamed, or be on a disk that is unplugged. */
export function isProjectGone(state: string): boolean {
  const record = recordIn(state);
  return record !== null && !isOwner(record, state, identityOf(record.path));
}

function takeInCheckouts(home: string, state: string, root: string): void {
  for (const { id, folder } of checkoutsOf(root)) {
    const old = stateByPath(home, folder);
    if (old !== state && existsSync(old) && !isLink(old) && !recordIn(old)) takeInPathState(old, state, id);
  }
}

function keepRecord(home: string, state: string, seen: Identity): void {
  const record = recordIn(state);
  if (record && record.v > STORE_FORMAT) return;
  const paths = record ? [record.path, ...record.formerPaths] : [];
  const formerPaths = paths.filter((path) => path !== seen.path);
  const next: ProjectRecord = { v: STORE_FORMAT, ...seen, formerPaths, stateBorn: stampOf(state)?.born ?? null };
  if (JSON.stringify(next) !== JSON.stringify(record)) writePrivateFile(join(state, RECORD_FILE), JSON.stringify(next));
  if (state !== usualState(home, seen.path)) writePrivateFile(shortcutFor(home, seen.path), basename(state));
}

/** The records are read first: a process that wrote one had marked the repository by then. */
function search(home: string, root: string, usual: string): string {
  const parent = join(home, 'workspaces');
  const known = foldersIn(parent).flatMap((state) => {
    const record = recordIn(state);
    return record ? [{ state, record }] : [];
  });
  const seen = identityOf(root);
  const found =
    known.find(({ state, record }) => isOwner(record, state, seen)) ??
    known.find(({ record }) => hasChangedDisk(record, seen));
  if (found) return found.state;
  const first = stateByPath(home, seen.path);
  const isTaken = (state: string): boolean => known.some((each) => each.state === state) || isLink(state);
  let state = existsSync(usual) && !isTaken(usual) ? usual : first;
  for (let number = 2; isTaken(state); number++) state = `${first}-${number}`;
  return state;
}

function isOwner(record: ProjectRecord, state: string, seen: Identity): boolean {
  const isRestored = record.stateBorn !== (stampOf(state)?.born ?? null);
  if (isRestored && record.path === seen.path && record.mark?.token === seen.mark?.token) return true;
  return isSameProject(record, seen);
}

/** A project that was renamed, or is not the first at its path, has a shortcut, which saves it the search. */
function usualState(home: string, path: string): string {
  const name = textOf(shortcutFor(home, path));
  return name ? join(home, 'workspaces', name) : stateByPath(home, path);
}

const shortcutFor = (home: string, path: string): string => join(home, 'shortcuts', fingerprint(path));
const isLink = (path: string): boolean => existsSync(path) && lstatSync(path).isSymbolicLink();

/** A state folder with no readable record goes to the project at the path that it is named after. */
function recordIn(state: string): ProjectRecord | null {
  try {
    const record = JSON.parse(textOf(join(state, RECORD_FILE)) ?? 'null');
    return typeof record?.path === 'string' && Array.isArray(record.formerPaths) ? record : null;
  } catch {
    return null;
  }
}

function foldersIn(parent: string): string[] {
  try {
    const entries = readdirSync(parent, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(parent, name));
  } catch {
    return [];
  }
}
