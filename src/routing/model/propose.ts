import type { Proposal } from '../../constraints/proposal';
import { ask } from '../../models/ask';
import { invalidReply } from '../../models/failures';
import type { Transport } from '../../models/transport';
import type { SmallModelCall } from '../../models/usage';
import type { RouteRequest } from '../decision';
import { realTargets } from '../hints';
import type { Normalizer } from '../normalizer';
import { type ExecutionSpec, type Route, summaryOf } from '../spec';
import { ENVELOPE_FORMAT, SPEC_FORMAT } from './formats';
import { groundedInput } from './grounding';
import type { Mask } from './mask';
import { proposalOf } from './quotes';
import type { Repository } from './repository';

type Outcome = { call: SmallModelCall } & ({ spec: ExecutionSpec; proposal: Proposal } | { failure: string });

interface Setting {
  normalizer: Normalizer & { transport: Transport };
  repository: Repository;
  mask: Mask;
  signal: AbortSignal;
}

const ENVELOPE_NORMALIZERS: Normalizer['name'][] = ['slm-anthropic', 'slm-openai', 'slm-subscription'];
const MAX_OPTIONS = 4;

const USUAL_REASONS: Record<Route, string> = {
  clarify: 'The small model needs one detail first.',
  answer: 'The small model found nothing to change or run.',
  passthrough: 'The small model left the prompt as it is.',
  act: 'The small model found a clear task.',
};

/** Asks the small model what to do with `typed`. The brief in the spec is still masked, and not yet checked. */
export async function propose(
  typed: string,
  request: RouteRequest,
  { normalizer, repository, mask, signal }: Setting,
): Promise<Outcome> {
  const { name, transport, timeoutSeconds } = normalizer;
  const { system, schema, read } = ENVELOPE_NORMALIZERS.includes(name) ? ENVELOPE_FORMAT : SPEC_FORMAT;
  const input = groundedInput(request, repository, mask);
  const result = await ask(transport, { system, schema, input, signal }, timeoutSeconds);
  if ('failure' in result) return result;

  const { call, text } = result;
  const invalid = (detail: string): Outcome => ({ call, failure: invalidReply(transport.model, detail) });
  const reply = read(text);
  if (!reply) return invalid(text.trim() ? 'not in the form that was asked for' : 'it was empty');
  const { quoted, ...spec } = reply;
  if (spec.route === 'clarify' && !spec.question) return invalid('clarify with no question');

  return {
    call,
    proposal: proposalOf(quoted, request.standingConstraints, mask),
    spec: {
      ...spec,
      downstream_prompt: spec.downstream_prompt.trim(),
      target_files: realTargets(spec, typed, repository.files),
      memory_record: summaryOf(spec.memory_record.trim() || mask.prompt),
      reason: spec.reason.trim() || USUAL_REASONS[spec.route],
      question: spec.question && mask.reveal(spec.question),
      options: [...new Set(spec.options.map((option) => mask.reveal(option.trim())))]
        .filter(Boolean)
        .slice(0, MAX_OPTIONS),
      answer: spec.answer?.trim() || null,
    },
  };
}
