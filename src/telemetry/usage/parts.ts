// What each request's cost went to. A thread's context is measured from the tokens by which each request outgrew the last.
import type { IndexedRequest } from './index-entry';

export const PARTS = ['start', 'toolResults', 'dialogue', 'output', 'subagents', 'coldCache', 'other'] as const;
export type Part = (typeof PARTS)[number];
export type Parts = Record<Part, { usd: number; tokens: number }>;

export const noParts = (): Parts => Object.fromEntries(PARTS.map((part) => [part, { usd: 0, tokens: 0 }])) as Parts;

/** All are 0 for a model with no price. */
export interface Charge {
  usd: number;
  outputUsd: number;
  /** For one token of input: read from the cache, and not. */
  cachedRate: number;
  freshRate: number;
}

export interface ContextTracker {
  /** The size of the thread's instructions and tools, with its first prompt. */
  start(): number;
  /** Adds a request's cost to `parts`, and returns the tokens of tool results that it is the first to carry. */
  take(request: IndexedRequest, charge: Charge, parts: Parts): number;
}

const HELD = ['start', 'toolResults', 'dialogue'] as const;

/** `largestStart` is for a transcript that begins in mid-thread. */
export function trackContext(largestStart: number): ContextTracker {
  const held = { start: 0, toolResults: 0, dialogue: 0 };
  let [size, lastOutput] = [0, 0];

  function grow({ usage: { inputTokens }, followsPrompt, followsCompaction }: IndexedRequest): typeof held {
    const added = { start: 0, toolResults: 0, dialogue: 0 };
    if (size === 0) {
      added.start = Math.min(inputTokens, largestStart);
      added.toolResults = inputTokens - added.start;
    } else if (followsCompaction) {
      Object.assign(held, { start: Math.min(held.start, inputTokens), toolResults: 0, dialogue: 0 });
      added.dialogue = inputTokens - held.start;
    } else if (inputTokens < size) {
      // Old results were cleared, or the user went back to an earlier message.
      held.start = Math.min(held.start, inputTokens);
      held.dialogue = Math.min(held.dialogue, inputTokens - held.start);
      held.toolResults = inputTokens - held.start - held.dialogue;
    } else {
      added.dialogue = followsPrompt ? inputTokens - size : Math.min(lastOutput, inputTokens - size);
      added.toolResults = inputTokens - size - added.dialogue;
    }
    for (const part of HELD) held[part] += added[part];
    return added;
  }

  return {
    start: () => held.start,
    take(request, { usd, outputUsd, cachedRate, freshRate }, parts) {
      const { inputTokens, cachedInputTokens, outputTokens } = request.usage;
      const added = grow(request);
      [size, lastOutput] = [inputTokens, outputTokens];
      // Every token costs at least the cached price. What is paid above that is for new tokens, or for a cold cache.
      const addedTokens = added.start + added.toolResults + added.dialogue;
      const uncached = inputTokens - cachedInputTokens;
      const cold = request.followsCompaction ? 0 : Math.max(0, uncached - addedTokens);
      const premium = freshRate - cachedRate;
      const [basis, basisTokens] = request.followsCompaction ? [held, inputTokens] : [added, addedTokens];
      let left = usd - outputUsd - cold * premium;
      for (const part of HELD) {
        const cost = held[part] * cachedRate + ((uncached - cold) * premium * basis[part]) / (basisTokens || 1);
        parts[part].usd += cost;
        parts[part].tokens += held[part] * (1 - cold / (inputTokens || 1));
        left -= cost;
      }
      addTo(parts.output, outputUsd, outputTokens);
      addTo(parts.coldCache, cold * premium, cold);
      addTo(parts.other, left, 0);
      return added.toolResults;
    },
  };
}

export function addTo(total: Parts[Part], usd: number, tokens: number): void {
  total.usd += usd;
  total.tokens += tokens;
}
