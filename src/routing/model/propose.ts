import { ask } from '../../models/ask';
import { invalidReply } from '../../models/failures';
import type { Transport } from '../../models/transport';
import type { SmallModelCall } from '../../models/usage';
import type { RouteRequest } from '../decision';
import type { Normalizer } from '../normalizer';
import { type ExecutionSpec, type Route, summaryOf } from '../spec';
import { realTargets } from './brief';
import { ENVELOPE_FORMAT, SPEC_FORMAT } from './formats';
import { groundedInput } from './grounding';
import { maskSecrets } from './mask';
import type { Repository } from './repository';

export type Proposal = { call: SmallModelCall } & ({ spec: ExecutionSpec } | { failure: string });

interface Setting {
  normalizer: Normalizer & { transport: Transport };
  repository: Repository;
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

/** Asks the small model what to do with `typed`. Its rewrite has the real secrets back, but is not yet checked. */
export async function propose(
  typed: string,
  request: RouteRequest,
  { normalizer, repository, signal }: Setting,
): Promise<Proposal> {
  const { name, transport, timeoutSeconds } = normalizer;
  const { system, schema, read } = ENVELOPE_NORMALIZERS.includes(name) ? ENVELOPE_FORMAT : SPEC_FORMAT;
  const mask = maskSecrets(typed);
  const input = groundedInput(request, repository, mask);
  const result = await ask(transport, { system, schema, input, signal }, timeoutSeconds);
  if ('failure' in result) return result;

  const { call, text } = result;
  const invalid = (detail: string): Proposal => ({ call, failure: invalidReply(transport.model, detail) });
  const spec = read(text);
  if (!spec) return invalid(text.trim() ? 'not in the form that was asked for' : 'it was empty');
  if (spec.route === 'clarify' && !spec.question) return invalid('clarify with no question');
  const task = spec.route === 'act' ? mask.restore(spec.downstream_prompt.trim()) : spec.downstream_prompt || typed;
  if (task === '') return invalid('act with no rewrite');
  if (task === null) return invalid('its rewrite lost or invented a masked secret');

  return {
    call,
    spec: {
      ...spec,
      downstream_prompt: task,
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
