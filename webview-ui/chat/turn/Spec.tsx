// What the small model's reading of a task adds to its card.
import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { someOf } from '../../../src/text/lists';
import { strayFiles } from '../../../src/text/strays';
import { Callout } from '../parts/Callout';
import { Remark } from '../parts/Remark';
import { UndoOffers } from './ChangedFiles';

export function PlanOffer({
  card: { id, decision, phase, nextId, steering },
}: {
  card: TurnCard;
}): ReactElement | null {
  // Sending the prompt again would leave the steering out.
  if (!decision?.offersPlan || nextId || steering.length > 0 || (phase !== 'running' && phase !== 'waiting'))
    return null;
  const message = decision.spec.risk === 'high' ? 'This looks risky.' : 'This looks broad.';
  return <Remark tone="info" message={message} cardId={id} actions={[{ id: 'planFirst', label: 'Plan first' }]} />;
}

export function StrayFiles({ card }: { card: TurnCard }): ReactElement | null {
  const { decision, changes, undone, broken, steering, edited } = card;
  // The model has not seen words that came later.
  if (!decision?.smallModel || decision.failure || !changes || edited || steering.length > 0) return null;
  const isMarked = (path: string): boolean => undone?.includes(path) || broken.some(({ file }) => file === path);
  const own = changes.files.flatMap(({ path, by }) => (by === 'turn' && !isMarked(path) ? path : []));
  const files = strayFiles(decision.spec, own);
  if (files.length === 0) return null;
  const { intent, target_files: targets } = decision.spec;
  const message =
    intent === 'explain'
      ? 'This read as a question, but the turn changed:'
      : `This read as a small change to ${someOf(targets, 2)}, but the turn changed:`;
  return (
    <Callout tone="info" message={message}>
      <UndoOffers card={card} files={files} />
    </Callout>
  );
}
