// What the index keeps of one transcript: a row of numbers for each request, and none of the words.
import type { FileFacts, Findings, TranscriptFile } from '../../agents/archive';
import { billedUsage, tokensIn } from '../../agents/steps';
import type { ModelUsage } from '../../models/usage';
import type { Quota } from '../log/events';

/** Raise it when a scanner would find something else. Entries of another version are made again. */
export const INDEX_VERSION = 1;

export type Terms = Pick<ModelUsage, 'model' | 'tier' | 'speed' | 'region' | 'longerThan'>;

export interface IndexEntry {
  v: number;
  /** The file as it was last read. `tail` stands for the bytes just ahead of `upTo`, and so tells a rewritten file. */
  read: { size: number; changedAt: number; upTo: number; tail: string };
  facts: FileFacts;
  terms: Terms[];
  /** `COLUMNS` numbers for each request. */
  rows: number[];
  /** What has happened since the latest request, and goes into the next one's row. */
  pending: { flags: number; callAt: number; calls: number };
  compactions: number[];
  prompts: number;
  quota: (Quota & { at: number }) | null;
  damagedLines: number;
}

export interface IndexedRequest {
  /** The same for every copy of a request, in any file. */
  key: number;
  at: number;
  /** A place in the entry's `terms`. */
  terms: number;
  usage: ModelUsage;
  followsPrompt: boolean;
  followsCompaction: boolean;
  isCompaction: boolean;
  /** It is no step of the conversation: a compaction's, or an advisor's. */
  isAside: boolean;
  /** The tool calls whose results it is the first to carry, and the byte at which the first one's line begins. */
  calls: number;
  callAt: number;
}

const COLUMNS = 12;
const [ID, FLAGS, AT, CALL_AT, CALLS] = [0, 1, 2, 3, 4];
const [TERMS, INPUT, CACHED, CACHE_WRITE, CACHE_WRITE_1H, OUTPUT, SEARCHES] = [5, 6, 7, 8, 9, 10, 11];
const FLAG = { followsPrompt: 1, followsCompaction: 2, isCompaction: 4, isAdvisors: 8, isIdUnique: 16 };

export function emptyEntry({ threadId, kind }: TranscriptFile): IndexEntry {
  return {
    v: INDEX_VERSION,
    read: { size: 0, changedAt: 0, upTo: 0, tail: '' },
    facts: { threadId, kind, cwd: null, billing: 'unknown', isContinued: false, firstPromptAt: null, own: {} },
    terms: [],
    rows: [],
    pending: { flags: 0, callAt: 0, calls: 0 },
    compactions: [],
    prompts: 0,
    quota: null,
    damagedLines: 0,
  };
}

export function* requestsIn({ rows, terms }: IndexEntry): Generator<IndexedRequest> {
  for (let start = 0; start < rows.length; start += COLUMNS) {
    const cell = (column: number): number => rows[start + column] ?? 0;
    const [flags, at] = [cell(FLAGS), cell(AT)];
    const { model = 'unknown', tier, speed, region, longerThan } = terms[cell(TERMS)] ?? {};
    yield {
      key: cell(ID) + (flags & FLAG.isIdUnique ? 0 : at),
      at,
      callAt: cell(CALL_AT),
      calls: cell(CALLS),
      terms: cell(TERMS),
      usage: {
        model,
        tier,
        speed,
        region,
        longerThan,
        inputTokens: cell(INPUT),
        cachedInputTokens: cell(CACHED),
        cacheWriteTokens: cell(CACHE_WRITE),
        cacheWrite1hTokens: cell(CACHE_WRITE_1H),
        outputTokens: cell(OUTPUT),
        webSearches: cell(SEARCHES),
      },
      followsPrompt: Boolean(flags & FLAG.followsPrompt),
      followsCompaction: Boolean(flags & FLAG.followsCompaction),
      isCompaction: Boolean(flags & FLAG.isCompaction),
      isAside: Boolean(flags & (FLAG.isCompaction | FLAG.isAdvisors)),
    };
  }
}

/** Adds to the entry what a scanner finds. Of the copies of a request, the one with the most tokens stands. */
export function findingsFor(entry: IndexEntry): Findings {
  const { rows, terms, pending } = entry;
  const startOf = new Map<number | undefined, number>();
  for (let start = 0; start < rows.length; start += COLUMNS) startOf.set(rows[start + ID], start);

  function figuresOf(usage: ModelUsage): number[] {
    const { model, tier, speed, region, longerThan } = usage;
    const isSame = (each: Terms): boolean =>
      each.model === model &&
      each.tier === tier &&
      each.speed === speed &&
      each.region === region &&
      each.longerThan === longerThan;
    if (!terms.some(isSame)) terms.push({ model, tier, speed, region, longerThan });
    const cache = [usage.cachedInputTokens, usage.cacheWriteTokens, usage.cacheWrite1hTokens ?? 0];
    return [terms.findIndex(isSame), usage.inputTokens, ...cache, usage.outputTokens, usage.webSearches ?? 0];
  }

  function put(id: number, at: number, flags: number, usage: ModelUsage): void {
    const start = startOf.get(id);
    if (start === undefined) {
      const since = flags & FLAG.isAdvisors ? { flags: 0, callAt: 0, calls: 0 } : pending;
      startOf.set(id, rows.length);
      rows.push(id, flags | since.flags, at, since.callAt, since.calls, ...figuresOf(usage));
      Object.assign(since, { flags: 0, callAt: 0, calls: 0 });
    } else if (usage.inputTokens + usage.outputTokens > (rows[start + INPUT] ?? 0) + (rows[start + OUTPUT] ?? 0)) {
      for (const [column, figure] of figuresOf(usage).entries()) rows[start + TERMS + column] = figure;
    }
  }

  return {
    request(request, { isIdUnique, isCompaction }) {
      if (!request.usage) entry.damagedLines++;
      // A compaction writes the rows that it keeps again, with no usage.
      if (tokensIn(request) <= 0) return;
      const flags = (isIdUnique ? FLAG.isIdUnique : 0) | (isCompaction ? FLAG.isCompaction : 0);
      for (const [index, usage] of billedUsage(request).entries()) {
        put(hashOf(`${request.id} ${index}`), request.at, flags | (index > 0 ? FLAG.isAdvisors : 0), usage);
      }
    },
    prompt() {
      if (!(pending.flags & FLAG.followsPrompt)) entry.prompts++;
      pending.flags |= FLAG.followsPrompt;
    },
    toolCall(offset) {
      if (pending.calls++ === 0) pending.callAt = offset;
    },
    compaction(at, byLatestRequest) {
      const latest = rows.length - COLUMNS + FLAGS;
      if (byLatestRequest && latest > 0) rows[latest] = (rows[latest] ?? 0) | FLAG.isCompaction;
      pending.flags |= FLAG.followsCompaction;
      entry.compactions.push(at);
    },
    quota(quota, at) {
      entry.quota = { ...quota, at };
    },
    damagedLine: () => void entry.damagedLines++,
  };
}

/** 52 bits from two multiplicative hashes: among a million requests, two share one about once in 10,000 histories. */
export function hashOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
