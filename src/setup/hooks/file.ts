// One agent's configuration file: finding it, and changing it so that it can be put back as it was.
import { isUtf8 } from 'node:buffer';
import { constants, existsSync, lstatSync, realpathSync } from 'node:fs';
import { access, mkdir, readdir, readFile, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import { installNote, removalNote } from '../../agents/hooks/removal';
import { type HookEntry, type HookScope, type Obstacle, REMOVAL_STAMP } from '../../agents/hooks/runtime';
import { AGENT_NAMES } from '../../agents/installed';
import { PROFILES } from '../../agents/profiles';
import type { AgentId } from '../../agents/turn';
import { replaceFile } from '../../workspace/replace-file';
import {
  checkoutState,
  type Environment,
  homeFolder,
  makePrivateFolder,
  OWNER_ONLY_FILE,
  projectRoot,
  stateFolder,
} from '../../workspace/state-folder';
import { areEnough, hasEntries, withEntries, withoutEntries } from './entries';

const MAX_FILE_BYTES = 5 * 2 ** 20;
const EMPTY_OBJECT = /^\s*\{\s*\}\s*$/;

export interface HookFile {
  agent: AgentId;
  scope: HookScope;
  path: string;
  /** The file's folder, or in a linked worktree its namesake there, without which Codex does not look for the file. */
  localFolder: string;
  /** What the file should hold. They are worked out here and never taken from the file. */
  entries: HookEntry[];
  /** Our own folder for the backup, outside the repository. */
  records: string;
}

export async function hookFile(agent: AgentId, wanted: HookScope, folder: string, env: Environment): Promise<HookFile> {
  const config = DRIVERS[agent].hooks;
  const globalPath = config.globalFile(env);
  const root = projectRoot(folder, env);
  const path = wanted === 'global' ? globalPath : await config.workspaceFile(root, env);
  // The two are one file when the workspace is the user's home.
  const scope = path === globalPath ? 'global' : 'workspace';
  const records =
    scope === 'global' ? homeFolder(env) : checkoutState(stateFolder(workspaceOf(path), env), workspaceOf(path));
  const localFolder = scope === 'global' ? dirname(path) : join(root, basename(dirname(path)));
  return { agent, scope, path, localFolder, entries: config.entries(scope, env), records };
}

/** Null when there is no such file. */
export async function readHookFile({ path, scope }: HookFile): Promise<string | null> {
  if (scope === 'workspace') refuseLinksOut(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return null;
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`);
  const bytes = await readFile(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not saved as UTF-8');
  return bytes.toString();
}

/** `older` entries work, but lack what a later release added. `outdated` ones are incomplete, or made for another machine or home folder. */
export function entriesIn(file: HookFile, text: string | null): 'none' | 'current' | 'older' | 'outdated' {
  if (text === null || !hasEntries(text) || !existsSync(file.localFolder)) return 'none';
  if (installedText(file, text) === text) return 'current';
  return areEnough(text, file.entries) ? 'older' : 'outdated';
}

/** Why the agent will skip this file altogether, although we can edit it. */
export function whyIgnored({ agent, path }: HookFile, text: string): Obstacle | null {
  const ignores = `${AGENT_NAMES[agent]} ignores ${path}`;
  if (text.startsWith('\uFEFF') && !DRIVERS[agent].hooks.acceptsByteOrderMark) {
    return { detail: `${ignores} because it starts with a byte order mark.`, fix: 'Save it as UTF-8 without one.' };
  }
  try {
    JSON.parse(text.trim());
    return null;
  } catch {
    return { detail: `${ignores} while it has comments or trailing commas.`, fix: 'Take them out.' };
  }
}

/** Whether the file had to change. */
export async function addEntries(file: HookFile): Promise<boolean> {
  const found = await readHookFile(file);
  const text = installedText(file, found ?? '');
  if (!hasEntries(found ?? '')) await noteExistingFolders(file);
  const madeFolder = (await mkdir(file.localFolder, { recursive: true })) !== undefined;
  if (text === found) return madeFolder;
  if (found === null) {
    await rm(backupPath(file), { force: true });
    await mkdir(dirname(file.path), { recursive: true });
  } else if (!hasEntries(found)) {
    makePrivateFolder(dirname(backupPath(file)));
    await replaceFile(backupPath(file), found, OWNER_ONLY_FILE);
  }
  await write(file, text);
  await stampInstall(file);
  return true;
}

/** Whether the file did not exist before we installed. */
export function isOurOwn(file: HookFile): boolean {
  return !existsSync(backupPath(file));
}

/** Touched when the hooks are installed or approved. An agent that was started earlier runs without some of them. */
export function installStamp({ records, agent }: HookFile): string {
  return installNote(records, agent);
}

export async function stampInstall(file: HookFile): Promise<void> {
  makePrivateFolder(file.records);
  await writeFile(installStamp(file), '', { mode: OWNER_ONLY_FILE });
}

/** Whether there was anything to remove. */
export async function removeEntries(file: HookFile): Promise<boolean> {
  const found = await readHookFile(file);
  if (found === null || !hasEntries(found)) return false;
  const backup = existsSync(backupPath(file)) ? await readFile(backupPath(file), 'utf8') : null;
  const rest = withoutEntries(found, backup);
  const isUntouched = backup !== null && withoutEntries(installedText(file, backup), backup) === rest;
  const text = isUntouched ? backup : rest;
  if (backup === null && EMPTY_OBJECT.test(text) && !isLink(file.path)) await deleteFile(file);
  else await write(file, text);
  await writeFile(removalNote(makePrivateFolder(file.records), file.agent), file.path, { mode: OWNER_ONLY_FILE });
  if (PROFILES[file.agent].hooks.exitTrap) {
    await writeFile(join(makePrivateFolder(file.records), REMOVAL_STAMP), '', { mode: OWNER_ONLY_FILE });
  }
  return true;
}

function installedText(file: HookFile, text: string): string {
  return withEntries(text, file.entries);
}

function backupPath({ records, agent, path }: HookFile): string {
  return join(records, 'backups', `${agent}-${basename(path)}`);
}

export function workspaceOf(path: string): string {
  return dirname(dirname(path));
}

async function write({ path }: HookFile, text: string): Promise<void> {
  // An atomic write replaces the file, which would get past its being read-only.
  if (existsSync(path)) await access(path, constants.W_OK);
  await replaceFile(path, text);
}

function foldersOf({ path, localFolder, scope }: HookFile): string[] {
  return scope === 'global' ? [] : [dirname(path), localFolder];
}

/** Lists the folders that were the user's before we installed, which stay even if they are empty. */
function folderList(file: HookFile): string {
  return `${backupPath(file)}.folders`;
}

async function noteExistingFolders(file: HookFile): Promise<void> {
  makePrivateFolder(dirname(folderList(file)));
  await writeFile(folderList(file), foldersOf(file).filter(existsSync).join('\0'), { mode: OWNER_ONLY_FILE });
}

async function deleteFile(file: HookFile): Promise<void> {
  await rm(file.path);
  const theirs = existsSync(folderList(file)) ? (await readFile(folderList(file), 'utf8')).split('\0') : [];
  for (const folder of foldersOf(file).filter((path) => !theirs.includes(path))) {
    if (existsSync(folder) && !isLink(folder) && (await readdir(folder)).length === 0) await rmdir(folder);
  }
}

/** A repository can hold links. They may lead to a file of the same name inside it, and nowhere else. */
function refuseLinksOut(path: string): void {
  const inside = realpathSync(workspaceOf(path)) + sep;
  for (const link of [dirname(path), path].filter(isLink)) {
    const target = existsSync(link) ? realpathSync(link) : null;
    if (!target?.startsWith(inside) || (link === path && basename(target) !== basename(path))) {
      throw new Error(`${link} is a link to ${target ?? 'something that does not exist'}`);
    }
  }
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
