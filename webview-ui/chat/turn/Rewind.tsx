import type { ReactElement, ReactNode } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { oneLine } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { post } from '../host';

const ENDED: TurnCard['phase'][] = ['finished', 'failed', 'interrupted', 'answered'];

export function EditAndRetry({ card }: { card: TurnCard }): ReactElement | null {
  if (card.isRewound || !ENDED.includes(card.phase)) return null;
  return (
    <div className="edit-and-retry">
      <Button
        kind="link"
        icon="edit"
        title="Take the files, the conversation and the constraints back to before this turn, and put its prompt in the box"
        onClick={() => post({ type: 'undo', cardId: card.id, rewind: true })}
      >
        Edit and retry from here
      </Button>
    </div>
  );
}

/** A turn that has left the conversation stays on the screen, folded. */
export function FoldedIfRewound({ card, children }: { card: TurnCard; children: ReactNode }): ReactNode {
  if (!card.isRewound) return children;
  return (
    <div className="rewound">
      <details>
        <summary className="clipped muted">Rewound: {oneLine(card.prompt, 200)}</summary>
        <div className="rewound-turn">{children}</div>
      </details>
      <Button
        kind="link"
        icon="redo"
        title="Bring back the files, the turns and the constraints that were rewound"
        onClick={() => post({ type: 'redo', cardId: card.id })}
      >
        Bring back
      </Button>
    </div>
  );
}
