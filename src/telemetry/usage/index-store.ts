// The index: one small file for each transcript, brought up to date from where it stopped. It can always be made again.
import type { Stats } from 'node:fs';
import { type FileHandle, open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TranscriptFile } from '../../agents/archive';
import { namesIn, parseJson } from '../../agents/files';
import { AGENT_IDS, type AgentId } from '../../agents/profiles';
import { archiveOf } from '../../agents/read-turns';
import { messageOf, unlessMissing } from '../../workspace/errors';
import { fingerprint } from '../../workspace/fingerprint';
import { type Environment, homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { inSlices } from '../report/slices';
import { emptyEntry, findingsFor, INDEX_VERSION, type IndexEntry } from './index-entry';
import { readLinesFrom } from './lines';

const TAIL_BYTES = 64;
const FILES_AT_ONCE = 64;

export interface Transcript extends TranscriptFile {
  agent: AgentId;
  size: number;
  changedAt: number;
  createdAt: number;
}

export interface IndexOptions {
  env: Environment;
  /** False with telemetry off: the transcripts are then read whole each time. */
  isKept: boolean;
  onRead?(bytes: number): void;
  warn?(message: string): void;
}

/** Oldest first, so that a request is met in its own thread before any fork's copy of it. */
export async function listTranscripts(env: Environment, onUnreadable: () => void): Promise<Transcript[]> {
  const all: Transcript[] = [];
  for (const agent of AGENT_IDS) {
    const files = await archiveOf(agent).list(env, onUnreadable);
    for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
      const some = files.slice(start, start + FILES_AT_ONCE).map((file) => measured(agent, file).catch(onUnreadable));
      for (const transcript of await Promise.all(some)) if (transcript) all.push(transcript);
    }
  }
  return all.sort((one, other) => one.createdAt - other.createdAt);
}

/** Null if it is gone. */
export async function measured(agent: AgentId, file: TranscriptFile): Promise<Transcript | null> {
  const found: Stats | null = await unlessMissing(stat(file.path));
  if (!found) return null;
  // Opening a pipe would never end.
  if (!found.isFile()) throw new Error(`${file.path} is no ordinary file.`);
  return { ...file, agent, size: found.size, changedAt: found.mtimeMs, createdAt: found.birthtimeMs || found.mtimeMs };
}

/** Rejects if the transcript cannot be read. */
export async function indexed(transcript: Transcript, options: IndexOptions): Promise<IndexEntry> {
  const { agent, size, changedAt } = transcript;
  const path = join(indexFolder(options.env), entryName(transcript));
  const stored = options.isKept ? await readEntry(path) : null;
  if (stored?.read.size === size && stored.read.changedAt === changedAt) return stored;

  const file = await open(transcript.path);
  try {
    const hasOnlyGrown =
      stored && stored.read.size < size && stored.read.tail === (await tailOf(file, stored.read.upTo));
    const entry = hasOnlyGrown ? stored : emptyEntry(transcript);
    const found = findingsFor(entry);
    const take = archiveOf(agent).scanner(entry.facts, found);
    const upTo = await readLinesFrom(file, entry.read.upTo, {
      take,
      onTooLong: found.damagedLine,
      onChunk: options.onRead,
    });
    entry.read = { size, changedAt, upTo, tail: await tailOf(file, upTo) };
    if (options.isKept) await writeEntry(path, entry, options);
    return entry;
  } finally {
    await file.close();
  }
}

/** What an agent has deleted is forgotten here too. */
export async function pruneIndex(transcripts: Transcript[], env: Environment): Promise<void> {
  const wanted = new Set<string>();
  for await (const slice of inSlices(transcripts)) for (const transcript of slice) wanted.add(entryName(transcript));
  for (const name of await namesIn(indexFolder(env))) {
    if (!wanted.has(name)) await rm(join(indexFolder(env), name), { force: true });
  }
}

const indexFolder = (env: Environment): string => join(homeFolder(env), 'usage');
const entryName = ({ path }: Transcript): string => `${fingerprint(path)}.json`;

async function readEntry(path: string): Promise<IndexEntry | null> {
  const entry = parseJson(await readFile(path, 'utf8').catch(() => null)) as Partial<IndexEntry> | null;
  // Only we write these, each whole, and a schema would take longer than all the rest of a later scan.
  return entry?.v === INDEX_VERSION && entry.read && Array.isArray(entry.rows) ? (entry as IndexEntry) : null;
}

/** Not flushed, as `replaceFile` would: a first scan writes thousands, and one that is lost is made again. */
async function writeEntry(path: string, entry: IndexEntry, { env, warn }: IndexOptions): Promise<void> {
  const draft = `${path}.${Math.floor(Math.random() * 2 ** 47)}`;
  try {
    makePrivateFolder(indexFolder(env));
    await writeFile(draft, JSON.stringify(entry), { mode: OWNER_ONLY_FILE });
    await unlessMissing(rename(draft, path));
  } catch (error) {
    warn?.(`The index cannot be saved, so the next scan will take as long: ${messageOf(error)}`);
  }
}

async function tailOf(file: FileHandle, end: number): Promise<string> {
  const bytes = Buffer.alloc(Math.min(TAIL_BYTES, end));
  await file.read(bytes, 0, bytes.length, end - bytes.length);
  return fingerprint(bytes.toString('latin1'));
}
