import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { Decision } from '../../../src/routing/decision';
import { Button } from '../../common/Button';
import { postAndRefocus } from '../composer/draft';
import { KeyButton } from '../parts/KeyButton';

/** The option that a number key stands for, while `card` is asking. */
export function optionFor(card: TurnCard | undefined, key: string): string | undefined {
  return card?.phase === 'asking' && /^[1-9]$/.test(key) ? card.decision?.options[Number(key) - 1] : undefined;
}

export const answerWith = (card: TurnCard, answer: string | null): void =>
  postAndRefocus({ type: 'answer', cardId: card.id, answer });

export function Question({ card, decision }: { card: TurnCard; decision: Decision }): ReactElement {
  return (
    <fieldset className="question stack">
      <legend className="verbatim">{decision.question}</legend>
      {decision.options.map((option, index) => (
        <Button
          key={option}
          className="option"
          aria-keyshortcuts={`${index + 1}`}
          onClick={() => answerWith(card, option)}
        >
          <span className="key" aria-hidden="true">
            {index + 1}
          </span>
          {option}
        </Button>
      ))}
      <div className="actions">
        <Button onClick={() => answerWith(card, null)}>Send as it is</Button>
        <KeyButton
          label="Never mind"
          shortcut="Escape"
          onClick={() => postAndRefocus({ type: 'cancel', cardId: card.id })}
        />
      </div>
    </fieldset>
  );
}
