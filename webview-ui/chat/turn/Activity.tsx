import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { CodeBlock } from '../text/CodeBlock';
import { isOurs } from './wording';

export const showTerminal = (card: TurnCard): void => post({ type: 'action', action: 'showTerminal', cardId: card.id });

export function Waiting({ card }: { card: TurnCard }): ReactElement {
  const waiting = card.activity?.waiting;
  const what = waiting?.kind === 'approval' ? waiting.what : null;
  return (
    <Callout tone="warning" message={what ? 'Approve or refuse this in its terminal:' : 'Answer it in its terminal.'}>
      {what && <CodeBlock code={what} copyLabel="Copy what it asks" />}
      {isOurs(card) && (
        <div className="actions">
          <Button kind="primary" icon="terminal" onClick={() => showTerminal(card)}>
            Show terminal
          </Button>
        </div>
      )}
    </Callout>
  );
}
