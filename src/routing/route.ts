// One pipeline for every normalizer: the model or the offline rules propose, and this code decides.
import { messageOf } from '../workspace/errors';
import type { FileIndex } from '../workspace/file-index';
import type { Environment } from '../workspace/state-folder';
import type { Decision, RouteRequest } from './decision';
import { findFacts } from './guard/facts';
import type { Repository } from './model/repository';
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
  const typed = typedText(request);
  options.signal.throwIfAborted();
  if (Buffer.byteLength(typed) > MAX_REWRITE_BYTES) {
    return passThrough(request, 'The prompt is too long to reword safely, so it goes as it is.');
  }
  return decide(typed, request, options).catch((error: unknown) => {
    options.signal.throwIfAborted();
    const failure = `PromptPilot could not route this prompt (${messageOf(error)}), so it goes as it is.`;
    return { ...passThrough(request, failure), failure };
  });
}

async function decide(typed: string, request: RouteRequest, options: RouteOptions): Promise<Decision> {
  const { normalizer, folder, files, env, signal } = options;
  const { name, transport, problem } = normalizer;
  const isInstant = isSlashCommand(request.prompt) || (!request.clarification && isBareReply(request.prompt));
  const failed = (failure: string): Decision => ({ ...passThrough(request, failure), normalizer: name, failure });
  if (problem && !isInstant) return failed(problem);
  if (!transport || isInstant) return decideOffline(request, files);

  // The guard and the model's side are loaded on demand, so that an offline decision starts sooner.
  const [{ surveyRepository }, { propose }] = await Promise.all([
    import('./model/repository'),
    import('./model/propose'),
  ]);
  const repository = await surveyRepository(folder, files, env);
  const proposal = await propose(typed, request, { normalizer: { ...normalizer, transport }, repository, signal });
  if ('failure' in proposal) return { ...failed(proposal.failure), smallModel: proposal.call };
  const { spec } = proposal;
  const decision = spec.route === 'act' ? await checkRewrite(spec, request, repository) : withoutRewrite(spec, request);
  return { ...decision, normalizer: name, smallModel: proposal.call };
}

/** Forwards what was typed, without consulting anything. Refuses the same prompts as `routePrompt`. */
export function passThrough(request: RouteRequest, reason: string): Decision {
  const typed = typedText(request);
  return forwarding(typed, plainSpec('passthrough', typed, reason));
}

/** The prompt, and the answer to our question if there was one. */
function typedText({ prompt, clarification }: RouteRequest): string {
  const answer = clarification?.answer.trim();
  // "Yes" or "the second" means nothing without its question.
  const topic = answer && isBareReply(answer) ? ` (asked "${clarification?.question}")` : '';
  const typed = answer ? `${prompt}\n\nClarification${topic}: ${answer}` : prompt;
  assertSendable(typed);
  return typed;
}

export function assertSendable(prompt: string): void {
  if (prompt.trim() === '') throw new Error('The prompt is empty. Say what the agent should do.');
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
    throw new Error(
      `The prompt is over the limit of ${MAX_PROMPT_BYTES / 2 ** 20} MB. Save the long part in a file and name that file instead.`,
    );
  }
}

function withAnswer(task: string, request: RouteRequest): string {
  const answer = request.clarification?.answer.trim() ?? '';
  // A word that the prompt had anyway, or a "no" inside "not", does not show that the answer was taken in.
  const hasAnswer = task.includes(answer) && !request.prompt.includes(answer) && !isBareReply(answer);
  return hasAnswer ? task : task + typedText(request).slice(request.prompt.length);
}

/** The offline brief is the prompt itself with pins below it, so the guard has nothing to check. */
function decideOffline(request: RouteRequest, files: FileIndex | null): Decision {
  const proposed = routeOffline(request, files);
  const spec = { ...proposed, memory_record: summaryOf(proposed.memory_record) };
  const decision = withoutRewrite(spec, request);
  return spec.route === 'act' ? { ...decision, forward: withAnswer(spec.downstream_prompt, request) } : decision;
}

async function checkRewrite(spec: ExecutionSpec, request: RouteRequest, repository: Repository): Promise<Decision> {
  const [{ guardRewrite }, { briefFor }] = await Promise.all([import('./guard/guard'), import('./model/brief')]);
  const typed = typedText(request);
  const { history, standingConstraints, lastMessage, activeFile, attachments } = request;
  const shown = [lastMessage, activeFile, ...attachments.map(({ path }) => path)];
  const memory = [...history, ...standingConstraints, ...shown.flatMap((text) => text ?? [])];
  const { text, facts, corrections } = guardRewrite({
    typed,
    rewrite: spec.downstream_prompt,
    memory,
    files: repository.files,
  });
  const checked = { ...forwarding(typed, spec), facts, corrections };
  if (text !== null) return { ...checked, forward: briefFor(withAnswer(text, request), spec, repository) };
  return {
    ...checked,
    route: 'passthrough',
    reason: 'The rewrite did not keep to what you typed, so the prompt goes as it is.',
  };
}

/** The agent gets what was typed, unless we may ask or answer instead. */
function withoutRewrite(spec: ExecutionSpec, request: RouteRequest): Decision {
  const typed = typedText(request);
  const asTyped = forwarding(typed, spec);
  const held = { ...asTyped, forward: null, facts: [] };
  if (spec.route === 'answer' && spec.answer && request.letSlmAnswer) return { ...held, answer: spec.answer };
  if (spec.route !== 'clarify') return asTyped;
  if (!request.autonomous && !request.clarification) return { ...held, question: spec.question, options: spec.options };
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
