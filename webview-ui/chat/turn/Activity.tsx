import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { clip, oneLine } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { FileChips } from '../parts/FileChips';
import { CodeBlock } from '../text/CodeBlock';
import { Markdown } from '../text/Markdown';
import { isOurs } from './wording';

const SHOWN_LENGTH = 600;

export const showTerminal = (card: TurnCard): void => post({ type: 'action', action: 'showTerminal', cardId: card.id });

/** What the agent is doing now. */
export function Activity({ card }: { card: TurnCard }): ReactElement {
  const { text = '', files = [], doing = null } = card.activity ?? {};
  return (
    <>
      {text !== '' && <Markdown text={text} />}
      {files.length > 0 && <FileChips label="Files so far" paths={files} />}
      {card.phase === 'waiting' && <Waiting card={card} />}
      {card.phase !== 'waiting' && doing && (
        <p className="line note doing" title={clip(doing, SHOWN_LENGTH)}>
          <Icon name="tools" />
          <code className="clipped">{oneLine(doing, SHOWN_LENGTH)}</code>
        </p>
      )}
    </>
  );
}

function Waiting({ card }: { card: TurnCard }): ReactElement {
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
