// Events for tests, and a way to write them with times of the test's choosing.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CompressionEvent, SessionEvent, TurnEvent } from '../../src/telemetry/log/events';
import { dayFileName, logFolder } from '../../src/telemetry/log/files';
import { DEFAULT_SHARED_SETTINGS } from '../../src/workspace/shared-settings';

/** Round prices that no update of the price list can change. */
export const settings = {
  ...DEFAULT_SHARED_SETTINGS,
  prices: { large: { input: 10, cachedInput: 1, cacheWrite: 20, output: 50 }, small: { input: 1, output: 5 } },
};

let serial = 0;
const stamp = (at = new Date().toISOString()) => ({
  v: 1 as const,
  at,
  id: `${Date.parse(at).toString(36)}-${(serial++).toString(36)}`,
});

export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();

export function usage(model: string, inputTokens: number, cachedInputTokens: number, outputTokens: number) {
  return { model, inputTokens, cachedInputTokens, cacheWriteTokens: 0, outputTokens };
}

export function smallCall(changes = {}) {
  return { model: 'small', usage: usage('small', 500, 0, 100), billing: 'api' as const, milliseconds: 800, ...changes };
}

export function turn(changes: Partial<TurnEvent> = {}): TurnEvent {
  const prompt = changes.prompt ?? 'Fix the retry delay in src/retry.ts';
  return {
    ...stamp(changes.at),
    type: 'turn',
    source: 'editor',
    sessionId: 'session',
    milliseconds: 20_000,
    prompt,
    clarification: null,
    memory: {
      history: [],
      lastMessage: null,
      standingConstraints: [],
      activeFile: null,
      attachments: [],
      autonomous: false,
      letSlmAnswer: false,
    },
    normalizer: 'heuristic',
    route: 'passthrough',
    reason: 'Already precise.',
    spec: null,
    facts: [{ kind: 'path', text: 'src/retry.ts' }],
    corrections: [],
    forward: prompt,
    context: null,
    tokens: { typed: 10, forwarded: 10, context: 0 },
    smallModelCalls: [],
    status: 'finished',
    agent: 'claude',
    threadId: 'thread',
    resumed: false,
    agentUsage: [usage('large', 10_000, 8000, 200)],
    agentBilling: 'api',
    contextTokens: 10_000,
    filesChanged: ['src/retry.ts'],
    replacedOutputs: [],
    verify: null,
    ...changes,
  };
}

export function output(changes: Partial<CompressionEvent> = {}): CompressionEvent {
  return {
    ...stamp(changes.at),
    type: 'compression',
    agent: 'claude',
    threadId: 'thread',
    command: 'npm test',
    exitCode: 0,
    family: 'passing-tests',
    replaced: true,
    reason: 'shortened',
    rawBytes: 5_000_000,
    baselineBytes: 22_500,
    sentBytes: 1500,
    ...changes,
  };
}

export function leftAlone(changes: Partial<CompressionEvent> = {}): CompressionEvent {
  const sizes = { rawBytes: 300, baselineBytes: 300, sentBytes: 300 };
  return output({ command: 'git status', replaced: false, family: null, reason: 'short', ...sizes, ...changes });
}

export function restart(changes: Partial<SessionEvent> = {}): SessionEvent {
  return {
    ...stamp(changes.at),
    type: 'session',
    action: 'restart',
    turns: 12,
    milliseconds: 900,
    smallModelCalls: [],
    tokensBefore: 90_000,
    tokensAfter: 400,
    kept: ['Keep the public API'],
    leftBehind: ['The agent’s thread'],
    ...changes,
  };
}

export function writeLog(stateFolder: string, events) {
  const days = new Map<string, string>();
  for (const event of events) {
    const name = dayFileName(event.at);
    days.set(name, `${days.get(name) ?? ''}${JSON.stringify(event)}\n`);
  }
  mkdirSync(logFolder(stateFolder), { recursive: true });
  for (const [name, text] of days) appendFileSync(join(logFolder(stateFolder), name), text);
}

/** A fresh state folder for each test of the enclosing suite. */
export function useStateFolder() {
  const state = { folder: '' };
  beforeEach(() => {
    state.folder = mkdtempSync(join(tmpdir(), 'state é '));
  });
  afterEach(() => rmSync(state.folder, { recursive: true, force: true }));
  return state;
}
