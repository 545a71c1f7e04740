import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { postAndRefocus, reuse } from '../composer/draft';
import { post } from '../host';
import { CopyButton } from '../text/CopyButton';
import { isWorking, phaseText } from './wording';

/** A phase that is not listed here is still under way, and spins. */
const LOOKS: Partial<Record<TurnCard['phase'], { icon: string; tone: string }>> = {
  queued: { icon: 'clock', tone: '' },
  waiting: { icon: 'bell-dot', tone: 'warning' },
  answered: { icon: 'sparkle', tone: '' },
  finished: { icon: 'pass', tone: 'success' },
  failed: { icon: 'error', tone: 'error' },
  interrupted: { icon: 'stop-circle', tone: '' },
  unsent: { icon: 'circle-slash', tone: '' },
};

const showTerminal = (card: TurnCard): void => post({ type: 'action', action: 'showTerminal', cardId: card.id });
const cancel = (card: TurnCard): void => postAndRefocus({ type: 'cancel', cardId: card.id });

export function Progress({ card, reply }: { card: TurnCard; reply: string | null }): ReactElement {
  const look = LOOKS[card.phase];
  return (
    <div className={`progress line ${look?.tone ?? ''}`}>
      <Icon name={look?.icon ?? 'loading'} spin={!look} />
      <span className="grow">{phaseText(card)}</span>
      {card.phase === 'routing' && (
        <Button kind="quiet" aria-keyshortcuts="Escape" onClick={() => cancel(card)}>
          Cancel{' '}
          <span className="key" aria-hidden="true">
            Esc
          </span>
        </Button>
      )}
      {card.phase === 'running' && (
        <IconButton icon="terminal" label="Show terminal" onClick={() => showTerminal(card)} />
      )}
      {isWorking(card) && (
        <Button kind="quiet" icon="stop-circle" onClick={() => cancel(card)}>
          Stop
        </Button>
      )}
      {reply && <CopyButton text={reply} label="Copy the reply" />}
    </div>
  );
}

export function NextSteps({ card, canLaunch }: { card: TurnCard; canLaunch: boolean }): ReactElement | null {
  const askAgent = (): void => postAndRefocus({ type: 'askAgent', cardId: card.id });
  switch (card.phase) {
    case 'waiting':
      return (
        <div className="actions">
          <Button kind="primary" icon="terminal" onClick={() => showTerminal(card)}>
            Show terminal
          </Button>
        </div>
      );
    case 'queued':
      return (
        <div className="actions">
          <Button onClick={() => postAndRefocus({ type: 'sendNow', cardId: card.id })}>Stop and send now</Button>
          <Button kind="quiet" onClick={() => cancel(card)}>
            Cancel
          </Button>
        </div>
      );
    case 'answered':
      return (
        <div className="actions">
          <Button onClick={askAgent}>Ask the agent instead</Button>
        </div>
      );
    case 'unsent': {
      const task = [card.decision?.forward ?? card.prompt, ...card.attachments.map(({ text }) => text)].join('\n\n');
      return (
        <div className="actions">
          {canLaunch && <Button onClick={askAgent}>Send to the agent</Button>}
          <Button onClick={() => reuse({ text: card.prompt, attachments: card.attachments, images: card.images })}>
            Edit
          </Button>
          <CopyButton text={task} label="Copy" labelled />
        </div>
      );
    }
    default:
      return null;
  }
}
