// A turn's steps and requests: one file of JSON lines beside the turn, which only grows. Any number of observers may
// append to it, in any order and without the store's lock, because the reader keeps the newest copy of each entry.
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../agents/files';
import { latestOf, ModelRequest, Step, tokensIn } from '../../agents/steps';
import { stepsFile } from '../../session/layout';
import type { Store } from '../../session/store';
import { hasCode, messageOf } from '../../workspace/errors';
import { STORE_FORMAT } from '../../workspace/format';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';
import type { Checkout } from '../checkout';
import type { TurnRef } from '../turn';
import { readTurn } from '../turn-store';
import { located } from './located';
import { maskedAndBounded } from './masked';

export interface TurnSteps {
  steps: Step[];
  requests: ModelRequest[];
}

const Line = z.union([z.object({ v: z.number(), step: Step }), z.object({ v: z.number(), request: ModelRequest })]);
type Entry = { step: Step } | { request: ModelRequest };

/** What this process has read of a file, so that a save reads only what was added since the last. */
interface Seen {
  /** Its inode. */
  file: number;
  bytes: number;
  ranks: Map<string, number>;
}

const MAX_REMEMBERED_TURNS = 32;
const seenByPath = new Map<string, Seen>();

/**
 * Stores those entries that are news. The turn must be stored first. It never throws: what cannot be saved is reported,
 * and can be given again.
 */
export function appendSteps(
  { store, folder }: Pick<Checkout, 'store' | 'folder'>,
  ref: TurnRef,
  steps: readonly Step[],
  requests: readonly ModelRequest[] = [],
): void {
  if (steps.length + requests.length === 0) return;
  const path = pathOf(store, ref);
  try {
    const entries = [...steps.map((step) => ({ step })), ...requests.map((request) => ({ request }))];
    const news = split(newest(entries, ranksIn(path)));
    const turn = news.steps.length + news.requests.length > 0 && readTurn(store, ref);
    if (!turn) return;
    const said = [turn.prompt, turn.clarification, turn.steering];
    const lines = [
      ...maskedAndBounded(store.stateFolder, located(news.steps, folder), said).map((step) => ({
        v: STORE_FORMAT,
        step,
      })),
      ...news.requests.map((request) => ({ v: STORE_FORMAT, request })),
    ];
    // The first newline ends a line that a crash tore.
    appendFileSync(path, `\n${lines.map((line) => JSON.stringify(line)).join('\n')}\n`, { mode: OWNER_ONLY_FILE });
  } catch (error) {
    store.warn(`Cannot save the turn's steps to ${path}: ${messageOf(error)}.`);
  }
}

/** In the order in which they began. A turn from before steps were stored has none. */
export function readSteps(store: Store, ref: TurnRef, isWanted = (_line: string): boolean => true): TurnSteps {
  const path = pathOf(store, ref);
  try {
    const lines = linesAfter(path, null).lines.filter(isWanted).map(parseJson) as ({ v?: number } | null)[];
    if (lines.some((line) => (line?.v ?? 0) > STORE_FORMAT)) {
      store.warn(`Some steps in ${path} were written by a newer PromptPilot, and are left out. Update PromptPilot.`);
    }
    const { steps, requests } = split(newest(lines.flatMap(entryIn)));
    return {
      steps: inOrder(steps),
      requests: requests.sort((one, other) => byTime(one, other, 0)),
    };
  } catch (error) {
    store.warn(`${path} cannot be read: ${messageOf(error)}.`);
    return { steps: [], requests: [] };
  }
}

/** Only steps of these kinds. Most of a long turn is then never parsed. */
export function readStepsOf(store: Store, ref: TurnRef, kinds: Step['kind'][]): Step[] {
  const marks = kinds.map((kind) => `"kind":"${kind}"`);
  return readSteps(store, ref, (line) => marks.some((mark) => line.includes(mark))).steps;
}

/** Each call of the result gives the steps as `readSteps` would, but reads only what was added since the last. */
export function followSteps(store: Store, ref: TurnRef): () => Step[] {
  const path = pathOf(store, ref);
  const latest = new Map<string, Step>();
  let seen: Seen | null = null;
  let steps: Step[] = [];
  return () => {
    const { news, ...read } = newsAfter(path, seen);
    const isReplaced = read.seen.ranks !== seen?.ranks;
    if (isReplaced) latest.clear();
    seen = read.seen;
    for (const step of split(news).steps) latest.set(step.id, step);
    if (isReplaced || news.length > 0) steps = inOrder([...latest.values()]);
    return steps;
  };
}

function inOrder(steps: Step[]): Step[] {
  return latestOf(steps).sort((one, other) => byTime(one, other, (one.order ?? 0) - (other.order ?? 0)));
}

function pathOf(store: Store, { sessionId, id }: TurnRef): string {
  return join(store.folder, stepsFile(sessionId, id));
}

/** Made on first use, which takes some 20 ms. */
let idOrder: Intl.Collator | undefined;

function byTime(one: Step | ModelRequest, other: Step | ModelRequest, tie: number): number {
  if (one.at !== other.at || tie !== 0) return one.at - other.at || tie;
  idOrder ??= new Intl.Collator('en', { numeric: true });
  return idOrder.compare(one.id, other.id);
}

function entryIn(line: unknown): Entry[] {
  const parsed = line ? Line.safeParse(line).data : undefined;
  return parsed && parsed.v <= STORE_FORMAT ? [parsed] : [];
}

const keyOf = (entry: Entry): string => ('step' in entry ? `step ${entry.step.id}` : `request ${entry.request.id}`);

/** Higher for a newer copy. */
function rankOf(entry: Entry): number {
  if ('step' in entry) return 2 * (entry.step.revision ?? 0) + (entry.step.endedAt === null ? 0 : 1);
  return tokensIn(entry.request) + 1;
}

/** The newest copy of each entry, unless `known` has one as new. */
function newest(entries: Entry[], known = new Map<string, number>()): Entry[] {
  const kept = new Map<string, Entry>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const rival = kept.get(key);
    if (rankOf(entry) > (rival ? rankOf(rival) : (known.get(key) ?? -1))) kept.set(key, entry);
  }
  return [...kept.values()];
}

function split(entries: Entry[]): TurnSteps {
  return {
    steps: entries.flatMap((entry) => ('step' in entry ? entry.step : [])),
    requests: entries.flatMap((entry) => ('request' in entry ? entry.request : [])),
  };
}

function newsAfter(path: string, before: Seen | null): { news: Entry[]; seen: Seen } {
  const { lines, seen } = linesAfter(path, before);
  const news = newest(lines.map(parseJson).flatMap(entryIn), seen.ranks);
  for (const entry of news) seen.ranks.set(keyOf(entry), rankOf(entry));
  return { news, seen };
}

function ranksIn(path: string): Map<string, number> {
  const { seen } = newsAfter(path, seenByPath.get(path) ?? null);
  seenByPath.delete(path);
  seenByPath.set(path, seen);
  for (const oldest of [...seenByPath.keys()].slice(0, -MAX_REMEMBERED_TURNS)) seenByPath.delete(oldest);
  return seen.ranks;
}

/** The whole lines that `before` has not seen. If the file has been replaced, that is all of them. */
function linesAfter(path: string, before: Seen | null): { lines: string[]; seen: Seen } {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    return { lines: [], seen: { file: -1, bytes: 0, ranks: new Map() } };
  }
  try {
    const { size, ino: file } = fstatSync(descriptor);
    const { bytes, ranks } = before?.file === file && before.bytes <= size ? before : { bytes: 0, ranks: new Map() };
    const buffer = Buffer.allocUnsafe(size - bytes);
    const read = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, bytes));
    const whole = read.lastIndexOf('\n') + 1;
    const lines = read.toString('utf8', 0, whole).split('\n').filter(Boolean);
    return { lines, seen: { file, bytes: bytes + whole, ranks } };
  } finally {
    closeSync(descriptor);
  }
}
