import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { post } from '../host';
import { CodeBlock } from '../text/CodeBlock';
import { isOurs } from './wording';

export const showTerminal = (card: TurnCard): void => post({ type: 'action', action: 'showTerminal', cardId: card.id });

/** The agent waits for something that is known only by name, or not at all. */
export function Waiting({ card }: { card: TurnCard }): ReactElement {
  const what = card.activity?.waiting?.what;
  return (
    <div className="request stack" tabIndex={-1}>
      {what && <CodeBlock code={what} copyLabel="Copy what it asks" />}
      <ToTerminal card={card} />
    </div>
  );
}

export function ToTerminal({ card }: { card: TurnCard }): ReactElement {
  return (
    <div className="actions">
      Answer it in its terminal.
      {isOurs(card) && (
        <Button kind="primary" icon="terminal" onClick={() => showTerminal(card)}>
          Show terminal
        </Button>
      )}
    </div>
  );
}
