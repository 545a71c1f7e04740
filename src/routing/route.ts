// One pipeline for every normalizer: the model or the offline rules propose, and this code decides.
import type { Proposal } from '../constraints/proposal';
import { messageOf } from '../workspace/errors';
import type { FileIndex } from '../workspace/file-index';
import { knownSecrets } from '../workspace/known-secrets';
import { type Environment, stateFolder } from '../workspace/state-folder';
import { withOurBrief } from './brief';
import type { Decision, Fact, RouteRequest } from './decision';
import { findFacts } from './guard/facts';
import { checkBrief, checkRecord, realOptions } from './guard/guard';
import { hintsFor } from './hints';
import { maskSecrets } from './model/mask';
import { propose } from './model/propose';
import { type Repository, surveyRepository } from './model/repository';
import type { Normalizer } from './normalizer';
import { isAgentCommand, isBareReply } from './offline/instant';
import { routeOffline } from './offline/router';
import { type ExecutionSpec, plainSpec, summaryOf } from './spec';
import { constraintsIn, typedText } from './typed';

export { withBrief } from './brief';
export { continuesWork } from './offline/follow-up';
export { assertSendable, MAX_PROMPT_BYTES } from './typed';

/** A longer prompt is a specification or a paste, to which a brief adds nothing. */
export const MAX_ROUTED_BYTES = 8000;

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
  if (Buffer.byteLength(typed) > MAX_ROUTED_BYTES) {
    return passThrough(request, 'The prompt is too long for a brief to help, so it goes as it is.');
  }
  return decide(typed, request, options).catch((error: unknown) => {
    options.signal.throwIfAborted();
    const failure = `PromptPilot could not route this prompt (${messageOf(error)}), so it goes as it is.`;
    return { ...passThrough(request, failure), failure };
  });
}

/** Forwards what was typed, without consulting anything. Refuses the same prompts as `routePrompt`. */
export function passThrough(request: RouteRequest, reason: string): Decision {
  return forwarding(request, plainSpec('passthrough', typedText(request), reason), null);
}

async function decide(typed: string, request: RouteRequest, options: RouteOptions): Promise<Decision> {
  const { normalizer, folder, files, env, signal } = options;
  const { name, transport, problem } = normalizer;
  const isInstant = isAgentCommand(request.prompt) || (!request.clarification && isBareReply(request.prompt));
  const failed = (failure: string): Decision => ({ ...passThrough(request, failure), normalizer: name, failure });
  if (problem && !isInstant) return failed(problem);
  if (!transport || isInstant) return decideOffline(typed, request, files);

  const repository = await surveyRepository(folder, files, env);
  const mask = maskSecrets(typed, folder === null ? undefined : knownSecrets(stateFolder(folder, env)));
  const outcome = await propose(typed, request, { normalizer: { ...normalizer, transport }, repository, mask, signal });
  if ('failure' in outcome) return { ...failed(outcome.failure), smallModel: outcome.call };
  const { spec, proposal, call } = outcome;
  const known = { typed: mask.prompt, memory: shownTo(request, repository), files };
  const shown = {
    ...spec,
    downstream_prompt: mask.pointBack(spec.downstream_prompt) || typed,
    memory_record: checkRecord(spec.memory_record, known) ?? summaryOf(mask.prompt),
    options: realOptions(spec, { ...known, typed }),
  };
  const decision = { ...withoutBrief(request, shown, proposal), normalizer: name, smallModel: call };
  if (spec.route !== 'act') return decision;

  // The guard works on masked text, so that its reason cannot quote a secret.
  const { brief, fault } = checkBrief({ ...known, brief: spec.downstream_prompt });
  if (fault) {
    const reason = 'The brief failed a check, so the prompt goes as it is.';
    return { ...decision, route: 'passthrough', reason, corrections: [fault] };
  }
  const hints = hintsFor(decision.spec, `${typed}\n${brief}`, repository);
  return withOurBrief(decision, typed, [mask.pointBack(brief), ...hints].join('\n'));
}

/** The offline brief only names files from the workspace, so the guard has nothing to check. */
function decideOffline(typed: string, request: RouteRequest, files: FileIndex | null): Decision {
  const spec = routeOffline(request, files);
  const decision = withoutBrief(request, spec, null);
  if (spec.route !== 'act' || spec.context_policy !== 'targeted') return decision;
  const said = [typed, ...request.attachments.map(({ path }) => path)].join('\n');
  return withOurBrief(decision, typed, hintsFor(spec, said, { files, changed: [] }).join('\n'));
}

/** What the small model may repeat. Its own question is not among it, since nothing has checked that. */
function shownTo(request: RouteRequest, { changed, testRunner }: Repository): string[] {
  const { history, standingConstraints, lastMessage, activeFile, attachments } = request;
  const paths = [activeFile, ...attachments.map(({ path }) => path), ...changed];
  return [...history, ...standingConstraints, lastMessage, testRunner, ...paths].filter((text) => text !== null);
}

/** The agent gets what was typed, unless we may ask or answer instead. */
function withoutBrief(request: RouteRequest, spec: ExecutionSpec, proposal: Proposal | null): Decision {
  const asTyped = forwarding(request, spec, proposal);
  const held = { ...asTyped, forward: null, facts: [] };
  if (spec.route === 'answer' && spec.answer && request.letSlmAnswer) return { ...held, answer: spec.answer };
  if (spec.route !== 'clarify') return asTyped;
  const reason = whyNotAsk(request);
  if (!reason) return { ...held, question: spec.question, options: spec.options };
  const typed = typedText(request);
  return {
    ...asTyped,
    route: 'act',
    reason,
    spec: { ...asTyped.spec, downstream_prompt: typed, memory_record: summaryOf(typed) },
  };
}

function whyNotAsk({ clarification, autonomous, hasImages }: RouteRequest): string | null {
  if (clarification) return 'One question is the limit, so the agent gets the prompt and your answer.';
  if (autonomous) return 'Autonomous mode asks no questions, so the agent gets the request as typed.';
  return hasImages ? 'Only the agent sees the image, so it gets the request as typed.' : null;
}

function forwarding(request: RouteRequest, spec: ExecutionSpec, proposal: Proposal | null): Decision {
  const typed = typedText(request);
  const { all, standing, suggested } = constraintsIn(request, proposal);
  return {
    route: spec.route,
    reason: spec.reason,
    spec: { ...spec, constraints: all },
    question: null,
    options: [],
    answer: null,
    forward: typed,
    brief: null,
    facts: Buffer.byteLength(typed) > MAX_ROUTED_BYTES ? [] : factsOf(request, all),
    corrections: [],
    proposal,
    standing,
    suggested,
    normalizer: 'heuristic',
    failure: null,
    smallModel: null,
  };
}

/** Without our question, which the user did not type. */
function factsOf({ prompt, clarification }: RouteRequest, constraints: string[]): Fact[] {
  const facts = [prompt, clarification?.answer.trim() ?? ''].flatMap(findFacts);
  const all = [...facts, ...constraints.map((text): Fact => ({ kind: 'constraint', text }))];
  return [...new Map(all.map((fact) => [fact.text, fact])).values()];
}
