import { excerpt, roughExcerpt, STEP_LIMITS } from '../../agents/excerpt';
import type { Step } from '../../agents/steps';
import { maskStored } from '../../workspace/known-secrets';

const { words, diff, output } = STEP_LIMITS;

const TEXT_LIMITS: Record<string, number> = {
  text: words,
  command: words,
  task: words,
  report: words,
  what: words,
  question: words,
  options: words,
  answer: words,
  tasks: words,
  diff,
  input: output,
  output,
  reason: output,
};

/**
 * Masks before it cuts, since a cut could part a secret from its label. `said` is what the user sent: a secret that
 * has its label there, or in one step, is masked in all.
 */
export function maskedAndBounded(stateFolder: string, steps: readonly Step[], said: unknown): Step[] {
  const texts = maskStored(stateFolder, { said, texts: steps.map((step) => textsOf(step, roughExcerpt)) }).texts;
  return steps.map((step, index) => ({ ...step, ...textsOf(texts[index] ?? {}, excerpt) }));
}

/** Ids and paths are left out, because masking one would make it name something else. */
function textsOf(step: object, cut: (text: string, limit: number) => string): object {
  const texts = Object.entries(step).flatMap(([name, value]) => {
    const limit = TEXT_LIMITS[name];
    return limit ? [[name, typeof value === 'string' ? cut(value, limit) : value]] : [];
  });
  return Object.fromEntries(texts);
}
