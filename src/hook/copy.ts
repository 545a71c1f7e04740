// The hooks' part in undo. A fault here is logged, and the step goes ahead.
import type { Binding } from '../session/constraints/enforcement';
import type { Effects } from '../shell/effects';
import { afterStep, beforeStep, reachOf, type StepInTurn } from '../turn/watch/around-step';
import { type Look, readLooks } from '../turn/watch/looks';
import { messageOf } from '../workspace/errors';
import { takeSnapshotApart } from './background';
import { claimEvent, isResident, noteFault, type SeenEvent } from './event';

export function copyBefore(event: SeenEvent, binding: Binding, effectsOfCall: () => Effects): Promise<void> {
  return forStep(event, binding, async (step) => {
    const effects = effectsOfCall();
    if (effects.reach === 'nothing' || !claimEvent(event) || (event.isRepeat && looksBefore(step).length > 0)) return;
    await event.earlierWork();
    await beforeStep(step, reachOf(event.root, event.cwd, effects), event.at);
  });
}

export function copyAfter(event: SeenEvent, binding: Binding): Promise<void> {
  return forStep(event, binding, async (step) => {
    const looks = looksBefore(step);
    if (looks.length > 0 && claimEvent(event)) await afterStep(step, looks);
  });
}

const looksBefore = (turn: StepInTurn): Look[] =>
  readLooks(turn).filter(({ step, when }) => step === turn.step && when === 'before');

async function forStep(
  event: SeenEvent,
  { sessionId, turnId }: Binding,
  copy: (step: StepInTurn) => Promise<void>,
): Promise<void> {
  const { root: folder, stateFolder, env, settings, tool } = event;
  if (!settings.undo || turnId === null || !tool?.id) return;
  const takeLarge = isResident(event) ? takeSnapshotApart : undefined;
  const step = { folder, stateFolder, env, sessionId, id: turnId, step: tool.id, takeLarge };
  await copy(step).catch((error: unknown) => noteFault(event, messageOf(error)));
}
