import { type ReactElement, useRef, useState } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Markdown } from '../text/Markdown';
import { Numbered, type OnAnswer, Words } from './parts';

interface PlanProps {
  card: TurnCard;
  plan: { id: string | null; text: string };
  onAnswer: OnAnswer;
}

export function Plan({ card, plan: { id: requestId, text: proposed }, onAnswer }: PlanProps): ReactElement {
  const [wishes, setWishes] = useState('');
  const field = useRef<HTMLDivElement>(null);
  const text = card.editedPlan ?? proposed;
  const isEdited = text !== proposed;

  function requestChanges(): void {
    const reason = wishes.trim();
    if (reason || isEdited) onAnswer?.({ kind: 'deny', reason, ...(isEdited && { editedPlan: text }) });
    else field.current?.querySelector('textarea')?.focus();
  }

  return (
    <>
      <div className="line">
        <h3 className="grow">{isEdited ? 'Plan, with your edits' : 'Plan'}</h3>
        {requestId !== null && (
          <Button kind="link" icon="edit" onClick={() => post({ type: 'editPlan', cardId: card.id, requestId })}>
            Edit the plan
          </Button>
        )}
      </div>
      <Markdown text={text} />
      {onAnswer && (
        <div ref={field} className="stack">
          <div className="actions">
            <Numbered
              number={1}
              kind="primary"
              title="It asks before each edit"
              onClick={() => onAnswer({ kind: 'approve', text, mode: 'ask' })}
            >
              Approve
            </Numbered>
            <Numbered number={2} onClick={() => onAnswer({ kind: 'approve', text, mode: 'accept-edits' })}>
              Approve and accept edits
            </Numbered>
            <Numbered number={3} onClick={requestChanges}>
              Request changes
            </Numbered>
          </div>
          <Words label="What should change?" value={wishes} onChange={setWishes} onEnter={requestChanges} />
        </div>
      )}
    </>
  );
}
