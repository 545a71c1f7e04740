// Reads every transcript of every agent into totals, one for each thread, day and model. Each request counts once.
import { existsSync } from 'node:fs';
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import { usualFirstRequest } from '../../agents/fresh-thread';
import type { AgentId } from '../../agents/profiles';
import type { PriceList } from '../../models/prices';
import { serverToolCost } from '../../models/surcharges';
import { plural } from '../../text/numbers';
import { timeText } from '../../text/time';
import { checkoutFolder, MAIN_CHECKOUT } from '../../workspace/checkouts';
import { hasCode, unlessFailing } from '../../workspace/errors';
import { type Environment, projectRoot } from '../../workspace/state-folder';
import { openLimits, type PlanUsage } from '../report/oversight';
import { type InputRates, isListPrice, ratesPaid } from '../report/spending';
import { type IndexEntry, type IndexedRequest, requestsIn } from './index-entry';
import { indexed, listTranscripts, pruneIndex, type Transcript } from './index-store';
import { addTo, type Charge, noParts, type Parts, trackContext } from './parts';
import { type LinePlace, type StepCost, stepTracker } from './step-costs';

export interface PastThread {
  agent: AgentId;
  id: string;
  cwd: string | null;
  /** The project's main checkout, or for a folder that is gone, that folder. */
  project: string;
  /** Its transcripts, without its subagents'. */
  paths: string[];
  firstPrompt: LinePlace | null;
  prompts: number;
  updatedAt: number;
}

export interface Cell {
  thread: PastThread;
  /** Local, such as "2026-03-09". */
  day: string;
  model: string;
  requests: number;
  inputTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  costUsd: number | null;
  listPrice: boolean;
  parts: Parts;
  dearestSteps: StepCost[];
  rollovers: { count: number; savedUsd: number };
}

export interface Usage {
  cells: Cell[];
  threads: PastThread[];
  limits: PlanUsage[];
  transcripts: number;
  skipped: { files: number; lines: number };
  warnings: string[];
}

/** Follows one thread's requests, and says for each what rolling over would have changed. */
export type RolloverReplay = (
  request: IndexedRequest,
  charge: Charge,
  startTokens: number,
) => { isRollover: boolean; savedUsd: number };

export interface ScanOptions {
  env: Environment;
  prices: PriceList;
  keepsIndex: boolean;
  replayFor?(agent: AgentId): RolloverReplay;
  /** From 0 to 1. It is called only while transcripts are being read, not for what the index has. */
  onProgress?(done: number): void;
  signal?: AbortSignal;
}

const MOST_WORK_MS = 8;
const REQUESTS_AT_ONCE = 2000;

export async function scanUsage(options: ScanOptions): Promise<Usage> {
  const { env, keepsIndex: isKept, onProgress, signal } = options;
  const skipped = { files: 0, lines: 0 };
  const transcripts = await listTranscripts(env, () => void skipped.files++);
  const size = transcripts.reduce((sum, transcript) => sum + transcript.size, 0);
  const threadOf = threadFinder(env);
  const totals = { cells: [] as Cell[], seen: new Set<number>() };
  const quotas: PlanUsage[] = [];
  let [done, unsaved, pausedAt] = [0, '', performance.now()];

  for (const transcript of transcripts) {
    if (performance.now() - pausedAt > MOST_WORK_MS) {
      await nextTurnOfEventLoop();
      pausedAt = performance.now();
    }
    signal?.throwIfAborted();
    let read = done;
    const onRead = (bytes: number): void => {
      read += bytes;
      onProgress?.(Math.min(1, read / size));
    };
    const warn = (message: string): void => {
      unsaved = message;
    };
    const entry = await indexed(transcript, { env, isKept, onRead, warn }).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) skipped.files++;
    });
    done += transcript.size;
    if (!entry) continue;
    skipped.lines += entry.damagedLines;
    if (entry.quota)
      quotas.push({ ...entry.quota, agent: transcript.agent, at: new Date(entry.quota.at).toISOString() });
    await addTranscript(transcript, entry, threadOf.find(transcript, entry), totals, options);
  }
  if (isKept) await pruneIndex(transcripts, env).catch(() => {});

  const warnings = [
    skipped.files > 0 && `Skipped ${plural(skipped.files, 'transcript')} that could not be read.`,
    skipped.lines > 0 && `Skipped ${plural(skipped.lines, 'damaged line')} in the transcripts.`,
    unsaved,
    ...options.prices.problems,
  ].filter((warning): warning is string => Boolean(warning));
  const limits = openLimits(quotas, Date.now());
  return { cells: totals.cells, threads: threadOf.all(), limits, transcripts: transcripts.length, skipped, warnings };
}

function threadFinder(env: Environment) {
  const threads = new Map<string, PastThread>();
  const projects = new Map<string, string>();

  function projectAt(cwd: string): string {
    const root = () => (existsSync(cwd) ? checkoutFolder(projectRoot(cwd, env), MAIN_CHECKOUT) : null);
    const project = projects.get(cwd) ?? unlessFailing(root) ?? cwd;
    projects.set(cwd, project);
    return project;
  }

  return {
    all: (): PastThread[] => [...threads.values()].sort((one, other) => other.updatedAt - one.updatedAt),
    find({ agent, path }: Transcript, { facts, prompts }: IndexEntry): PastThread {
      const { threadId: id, kind, cwd, firstPromptAt } = facts;
      const unknown = { cwd: null, project: 'unknown', paths: [], firstPrompt: null, prompts: 0, updatedAt: 0 };
      const thread: PastThread = threads.get(`${agent} ${id}`) ?? { agent, id, ...unknown };
      threads.set(`${agent} ${id}`, thread);
      const isFirstOwn = kind === 'thread' && thread.paths.length === 0;
      if (cwd && (thread.cwd === null || isFirstOwn)) Object.assign(thread, { cwd, project: projectAt(cwd) });
      if (kind !== 'thread') return thread;
      thread.paths.push(path);
      thread.prompts += prompts;
      if (firstPromptAt !== null) thread.firstPrompt ??= { path, offset: firstPromptAt };
      return thread;
    },
  };
}

async function addTranscript(
  { agent, path }: Transcript,
  entry: IndexEntry,
  thread: PastThread,
  { cells, seen }: { cells: Cell[]; seen: Set<number> },
  { prices, replayFor }: ScanOptions,
): Promise<void> {
  const { kind, billing, isContinued } = entry.facts;
  const chargeFor = charger(entry, prices);
  const cellFor = cellFinder(thread, isListPrice(billing), cells);
  const context = trackContext(isContinued ? usualFirstRequest(agent) : Infinity);
  const replay = replayFor?.(agent);
  const steps = stepTracker(path);
  // A copy is not counted, but is still part of the context that the thread goes on with.
  const uncounted = noParts();
  let count = 0;

  for (const request of requestsIn(entry)) {
    if (++count % REQUESTS_AT_ONCE === 0) await nextTurnOfEventLoop();
    const { usage, key, at } = request;
    const charge = chargeFor(request);
    const cell = seen.has(key) ? null : cellFor(at, usage.model);
    seen.add(key);
    thread.updatedAt = Math.max(thread.updatedAt, at);
    if (cell) addRequest(cell, request, charge);
    if (kind === 'thread' && !request.isAside) {
      const resultTokens = context.take(request, charge ?? FREE, cell?.parts ?? uncounted);
      steps.take(request, charge ?? FREE, resultTokens, cell?.dearestSteps ?? null);
      const change = replay?.(request, charge ?? FREE, context.start());
      if (cell && change && charge) cell.rollovers.count += Number(change.isRollover);
      if (cell && change) cell.rollovers.savedUsd += change.savedUsd;
    } else if (cell) {
      const part = kind === 'subagent' ? 'subagents' : 'other';
      addTo(cell.parts[part], charge?.usd ?? 0, usage.inputTokens + usage.outputTokens);
    }
  }
  steps.close();
}

const FREE: Charge = { usd: 0, outputUsd: 0, cachedRate: 0, freshRate: 0 };

/** The result gives null for a model with no price. */
function charger({ facts, terms }: IndexEntry, prices: PriceList): (request: IndexedRequest) => Charge | null {
  const none = { inputTokens: 0, cachedInputTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
  const outputRates = terms.map((each) => prices.costOfSum({ ...each, ...none, outputTokens: 1 }));
  const inputRates: (InputRates | null)[] = terms.map((each) => ratesPaid({ ...each, ...none }, prices));
  return ({ usage, terms: index }) => {
    if (facts.billing === 'local') return FREE;
    const [usd, rates] = [prices.costOfSum(usage), inputRates[index]];
    if (usd === null || !rates) return null;
    const outputUsd = usage.outputTokens * (outputRates[index] ?? 0);
    const uncached = usage.inputTokens - usage.cachedInputTokens;
    const uncachedUsd = usd - outputUsd - serverToolCost(usage) - usage.cachedInputTokens * rates.cached;
    return { usd, outputUsd, cachedRate: rates.cached, freshRate: uncached > 0 ? uncachedUsd / uncached : rates.first };
  };
}

function cellFinder(thread: PastThread, listPrice: boolean, all: Cell[]): (at: number, model: string) => Cell {
  const own: Cell[] = [];
  let today = { day: '', from: 0, to: 0 };
  return (at, model) => {
    if (at < today.from || at >= today.to) {
      const day = timeText(at).slice(0, 10);
      today = { day, from: new Date(at).setHours(0, 0, 0, 0), to: new Date(at).setHours(24, 0, 0, 0) };
    }
    const { day } = today;
    const known = own.findLast((cell) => cell.day === day && cell.model === model);
    if (known) return known;
    const cell: Cell = {
      thread,
      day,
      model,
      requests: 0,
      inputTokens: 0,
      cachedInputTokens: 0,
      cacheWriteTokens: 0,
      outputTokens: 0,
      costUsd: null,
      listPrice,
      parts: noParts(),
      dearestSteps: [],
      rollovers: { count: 0, savedUsd: 0 },
    };
    own.push(cell);
    all.push(cell);
    return cell;
  };
}

function addRequest(cell: Cell, { usage }: IndexedRequest, charge: Charge | null): void {
  cell.requests++;
  cell.inputTokens += usage.inputTokens;
  cell.cachedInputTokens += usage.cachedInputTokens;
  cell.cacheWriteTokens += usage.cacheWriteTokens;
  cell.outputTokens += usage.outputTokens;
  if (charge) cell.costUsd = (cell.costUsd ?? 0) + charge.usd;
}
