// One pipeline for every normalizer: the model or the offline rules propose, and this code decides.
import type { FileIndex } from '../workspace/file-index';
import type { Environment } from '../workspace/state-folder';
import type { Decision, RouteRequest } from './decision';
import { findFacts } from './guard/facts';
import { guardRewrite } from './guard/guard';
import { briefFor } from './model/brief';
import { propose } from './model/propose';
import { surveyRepository } from './model/repository';
import type { Normalizer } from './normalizer';
import { isBareReply, isSlashCommand } from './offline/instant';
import { routeOffline } from './offline/router';
import { type ExecutionSpec, plainSpec, summaryOf } from './spec';

export { isSlashCommand };

export const MAX_PROMPT_BYTES = 4 * 2 ** 20;
/** A longer prompt is a specification or a paste. A model would have to copy it out, slowly and not exactly. */
export const MAX_REWRITE_BYTES = 8000;

export interface RouteOptions {
  normalizer: Normalizer;
  folder: string | null;
  files: FileIndex | null;
  env: Environment;
  signal: AbortSignal;
}

/** Throws only for a prompt that is empty or past the limit, and when `signal` aborts. */
export async function routePrompt(request: RouteRequest, options: RouteOptions): Promise<Decision> {
  const { normalizer, folder, files, env, signal } = options;
  const { name, transport, problem } = normalizer;
  const typed = typedText(request);
  signal.throwIfAborted();
  if (Buffer.byteLength(typed) > MAX_REWRITE_BYTES) {
    return passThrough(request, 'The prompt is too long to reword safely, so it goes as it is.');
  }

  const isInstant = isSlashCommand(request.prompt) || (!request.clarification && isBareReply(request.prompt));
  const failed = (failure: string): Decision => ({ ...passThrough(request, failure), normalizer: name, failure });
  if (problem && !isInstant) return failed(problem);
  if (!transport || isInstant) return settle(proposeOffline(request, files), request, files);

  const repository = await surveyRepository(folder, files, env);
  const proposal = await propose(typed, request, { normalizer: { ...normalizer, transport }, repository, signal });
  if ('failure' in proposal) return { ...failed(proposal.failure), smallModel: proposal.call };
  const decision = settle(proposal.spec, request, files, (task) => briefFor(task, proposal.spec, repository));
  return { ...decision, normalizer: name, smallModel: proposal.call };
}

/** Forwards what was typed, without consulting anything. Refuses the same prompts as `routePrompt`. */
export function passThrough(request: RouteRequest, reason: string): Decision {
  const typed = typedText(request);
  return forwarding(typed, plainSpec('passthrough', typed, reason));
}

/** The prompt, and the answer to our question if there was one. */
function typedText({ prompt, clarification }: RouteRequest): string {
  if (prompt.trim() === '') throw new Error('The prompt is empty. Say what the agent should do.');
  const answer = clarification?.answer.trim();
  // "Yes" or "the second" means nothing without its question.
  const topic = answer && isBareReply(answer) ? ` (asked "${clarification?.question}")` : '';
  const typed = answer ? `${prompt}\n\nClarification${topic}: ${answer}` : prompt;
  if (Buffer.byteLength(typed) > MAX_PROMPT_BYTES) {
    throw new Error(
      `The prompt is over the limit of ${MAX_PROMPT_BYTES / 2 ** 20} MB. Save the long part in a file and name that file instead.`,
    );
  }
  return typed;
}

function withAnswer(task: string, request: RouteRequest): string {
  const hasAnswer = task.includes(request.clarification?.answer.trim() ?? '');
  return hasAnswer ? task : task + typedText(request).slice(request.prompt.length);
}

function proposeOffline(request: RouteRequest, files: FileIndex | null): ExecutionSpec {
  const spec = routeOffline(request, files);
  return {
    ...spec,
    downstream_prompt: withAnswer(spec.downstream_prompt, request),
    memory_record: summaryOf(spec.memory_record),
  };
}

function settle(
  spec: ExecutionSpec,
  request: RouteRequest,
  files: FileIndex | null,
  toBrief = (task: string): string => task,
): Decision {
  const typed = typedText(request);
  const asTyped = forwarding(typed, spec);
  switch (spec.route) {
    case 'passthrough':
      return asTyped;
    case 'answer':
      return request.letSlmAnswer && spec.answer
        ? { ...asTyped, answer: spec.answer, forward: null, facts: [] }
        : asTyped;
    case 'clarify': {
      if (!request.autonomous && !request.clarification) {
        return { ...asTyped, question: spec.question, options: spec.options, forward: null, facts: [] };
      }
      const reason = request.clarification
        ? 'One question is the limit, so the agent gets the prompt and your answer.'
        : 'Autonomous mode asks no questions, so the agent gets the request as typed.';
      return {
        ...asTyped,
        route: 'act',
        reason,
        spec: { ...spec, downstream_prompt: typed, memory_record: summaryOf(typed) },
      };
    }
    case 'act': {
      const { history, standingConstraints, lastMessage, activeFile, attachments } = request;
      const shown = [lastMessage, activeFile, ...attachments.map(({ path }) => path)];
      const memory = [...history, ...standingConstraints, ...shown.flatMap((text) => text ?? [])];
      const { text, facts, corrections } = guardRewrite({ typed, rewrite: spec.downstream_prompt, memory, files });
      if (text === null) {
        const reason = 'The rewrite did not keep to what you typed, so the prompt goes as it is.';
        return { ...asTyped, route: 'passthrough', reason, corrections };
      }
      return { ...asTyped, forward: toBrief(withAnswer(text, request)), facts, corrections };
    }
  }
}

function forwarding(typed: string, spec: ExecutionSpec): Decision {
  return {
    route: spec.route,
    reason: spec.reason,
    spec,
    question: null,
    options: [],
    answer: null,
    forward: typed,
    facts: Buffer.byteLength(typed) > MAX_REWRITE_BYTES ? [] : findFacts(typed),
    corrections: [],
    normalizer: 'heuristic',
    failure: null,
    smallModel: null,
  };
}
