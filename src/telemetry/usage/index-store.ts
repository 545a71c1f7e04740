// The index: one small file for each transcript, brought up to date from where it stopped. It can always be made again.
// Small reads and writes are synchronous, since waiting for each would take longer than the work.
import { readFileSync, readSync, statSync, writeFileSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TranscriptFile } from '../../agents/archive';
import { namesIn, parseJson } from '../../agents/files';
import { AGENT_IDS, type AgentId } from '../../agents/profiles';
import { archiveOf } from '../../agents/read-turns';
import { hasCode, messageOf, unlessFailing } from '../../workspace/errors';
import { renameWhenFreeSync } from '../../workspace/rename';
import { type Environment, homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { inSlices } from '../report/slices';
import { emptyEntry, findingsFor, hashOf, INDEX_VERSION, type IndexEntry } from './index-entry';
import { readLinesFrom } from './lines';

const TAIL_BYTES = 64;

export interface Transcript extends TranscriptFile {
  agent: AgentId;
  size: number;
  changedAt: number;
  createdAt: number;
  /** Of its file in the index. */
  entryName: string;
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
    for await (const slice of inSlices(files)) {
      for (const file of slice) {
        try {
          const transcript = measured(agent, file);
          if (transcript) all.push(transcript);
        } catch {
          onUnreadable();
        }
      }
    }
  }
  return all.sort((one, other) => one.createdAt - other.createdAt);
}

/** Null if it is gone. */
export function measured(agent: AgentId, file: TranscriptFile): Transcript | null {
  const found = statSync(file.path, { throwIfNoEntry: false });
  if (!found) return null;
  // Opening a pipe would never end.
  if (!found.isFile()) throw new Error(`${file.path} is no ordinary file.`);
  const entryName = `${hashOf(file.path).toString(36)}.json`;
  return {
    ...file,
    agent,
    entryName,
    size: found.size,
    changedAt: found.mtimeMs,
    createdAt: found.birthtimeMs || found.mtimeMs,
  };
}

/** Rejects if the transcript cannot be read. */
export async function indexed(transcript: Transcript, options: IndexOptions): Promise<IndexEntry> {
  const { agent, size, changedAt } = transcript;
  const path = join(indexFolder(options.env), transcript.entryName);
  const stored = options.isKept ? readEntry(path) : null;
  if (stored?.read.size === size && stored.read.changedAt === changedAt) return stored;

  const file = await open(transcript.path);
  try {
    const hasOnlyGrown = stored && stored.read.size < size && stored.read.tail === tailOf(file, stored.read.upTo);
    const entry = hasOnlyGrown ? stored : emptyEntry(transcript);
    const found = findingsFor(entry);
    const take = archiveOf(agent).scanner(entry.facts, found);
    const upTo = await readLinesFrom(file, entry.read.upTo, {
      take,
      onTooLong: found.damagedLine,
      onChunk: options.onRead,
    });
    entry.read = { size, changedAt, upTo, tail: tailOf(file, upTo) };
    if (options.isKept) writeEntry(path, entry, options);
    return entry;
  } finally {
    await file.close();
  }
}

/** What an agent has deleted is forgotten here too. */
export async function pruneIndex(transcripts: Transcript[], env: Environment): Promise<void> {
  const wanted = new Set(transcripts.map(({ entryName }) => entryName));
  for (const name of await namesIn(indexFolder(env))) {
    if (!wanted.has(name)) await rm(join(indexFolder(env), name), { force: true });
  }
}

const indexFolder = (env: Environment): string => join(homeFolder(env), 'usage');

function readEntry(path: string): IndexEntry | null {
  const entry = parseJson(unlessFailing(() => readFileSync(path, 'utf8'))) as Partial<IndexEntry> | null;
  // Only we write these, each whole, and a schema would take longer than all the rest of a later scan.
  return entry?.v === INDEX_VERSION && entry.read && Array.isArray(entry.rows) ? (entry as IndexEntry) : null;
}

/** Not flushed, as `replaceFile` would: a first scan writes thousands, and one that is lost is made again. */
function writeEntry(path: string, entry: IndexEntry, { env, warn }: IndexOptions): void {
  const draft = `${path}.${Math.floor(Math.random() * 2 ** 47)}`;
  try {
    makePrivateFolder(indexFolder(env));
    writeFileSync(draft, JSON.stringify(entry), { mode: OWNER_ONLY_FILE });
    renameWhenFreeSync(draft, path);
  } catch (error) {
    // Another scan may have pruned the draft.
    if (!hasCode(error, 'ENOENT'))
      warn?.(`The index cannot be saved, so the next scan will take as long: ${messageOf(error)}`);
  }
}

function tailOf(file: FileHandle, end: number): string {
  const bytes = Buffer.alloc(Math.min(TAIL_BYTES, end));
  readSync(file.fd, bytes, 0, bytes.length, end - bytes.length);
  return hashOf(bytes.toString('latin1')).toString(36);
}
