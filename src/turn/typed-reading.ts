// Has the small model read a prompt that the agent already has. The prompt is not touched, and nobody is asked.
import { inOrderOfPreference } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { findKeys } from '../models/keys';
import { withLateReading } from '../routing/alongside';
import { NormalizerName } from '../routing/decision';
import { chooseNormalizer } from '../routing/normalizer';
import { routePrompt } from '../routing/route';
import { leaveFindings } from '../session/reading';
import { oneLine } from '../text/clip';
import { indexFiles } from '../workspace/file-index';
import { maskStored } from '../workspace/known-secrets';
import type { Checkout } from './checkout';
import { addLateReading } from './late-reading';
import { requestOf } from './plan';
import { hasBegun, isRunning, type TurnRef } from './turn';
import { readTurn, updateTurn } from './turn-store';

const QUOTED_LENGTH = 120;

export async function readTypedPrompt(checkout: Checkout, ref: TurnRef): Promise<void> {
  const { folder, stateFolder, store, settings, env } = checkout;
  const turn = readTurn(store, ref);
  if (!turn || !hasBegun(turn)) return;
  const [agents, files] = await Promise.all([findAgents(env), indexFiles(folder, env)]);
  const normalizer = await chooseNormalizer(
    { ...settings, name: NormalizerName.parse(settings.normalizer) },
    { keys: findKeys({ env }), env, agents: inOrderOfPreference(agents, turn.agent) },
  );
  const request = { ...requestOf(turn), autonomous: true, letSlmAnswer: false };
  const late = await routePrompt(request, { normalizer, folder, files, env, signal: new AbortController().signal });
  const { brief, forward, failure } = late;
  if (!late.smallModel && !failure) return;

  const rules = late.spec.constraints.filter((quote) => !turn.decision.spec.constraints.includes(quote));
  const found = rules.length > 0 ? `The small model found a rule: ${oneLine(rules.join(' · '), QUOTED_LENGTH)}` : null;
  const line = failure ? `The small model did not read this prompt. ${failure}` : found;
  const marked = brief && forward?.slice(turn.prompt.length).trim();
  const stored = await updateTurn(store, ref, (latest) =>
    brief && isRunning(latest) ? { notes: [...latest.notes, `A brief for the agent's next step: ${brief}`] } : {},
  );
  // Before the rules are stored, since that is what makes a step that only reads start the hook again.
  if (stored && isRunning(stored)) {
    const findings = { brief: marked || null, line: line && `PromptPilot: ${line}` };
    leaveFindings({ ...ref, stateFolder }, maskStored(stateFolder, findings));
  }
  await addLateReading(checkout, ref, { ...withLateReading(turn.decision, late), failure });
}
