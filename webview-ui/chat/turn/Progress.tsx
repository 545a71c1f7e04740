import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { postAndRefocus } from '../composer/draft';
import { KeyButton } from '../parts/KeyButton';
import { CopyButton } from '../text/CopyButton';
import { showTerminal } from './Activity';
import { Elapsed } from './Elapsed';
import { putInBox } from './Prompt';
import { isOurs, isWorking, phaseText } from './wording';

/** A phase that is not listed here is still under way, and spins. */
const LOOKS: Partial<Record<TurnCard['phase'], { icon: string; tone: string }>> = {
  queued: { icon: 'clock', tone: '' },
  held: { icon: 'debug-pause', tone: '' },
  waiting: { icon: 'bell-dot', tone: 'warning' },
  answered: { icon: 'sparkle', tone: '' },
  finished: { icon: 'pass', tone: 'success' },
  failed: { icon: 'error', tone: 'error' },
  interrupted: { icon: 'stop-circle', tone: '' },
  unsent: { icon: 'circle-slash', tone: '' },
};

/** The green tick is not for work that failed its checks, or had none. */
const VERDICT_LOOKS = {
  failed: { icon: 'error', tone: 'error' },
  unchecked: { icon: 'circle-large-outline', tone: '' },
  passed: null,
  none: null,
};

const cancel = (card: TurnCard): void => postAndRefocus({ type: 'cancel', cardId: card.id });
const withdraw = (card: TurnCard): void => postAndRefocus({ type: 'withdraw', cardId: card.id });

export function Progress({ card, reply }: { card: TurnCard; reply: string | null }): ReactElement {
  const look = (card.phase === 'finished' && VERDICT_LOOKS[card.checks?.state ?? 'none']) || LOOKS[card.phase];
  return (
    <div className={`progress line ${look?.tone ?? ''}`}>
      <Icon name={look?.icon ?? 'loading'} spin={!look} />
      <h2 className="grow">{phaseText(card)}</h2>
      {isWorking(card) && card.startedAt !== null && <Elapsed since={card.startedAt} />}
      {(card.phase === 'running' || card.request?.id) && isWorking(card) && isOurs(card) && (
        <IconButton icon="terminal" label="Show terminal" onClick={() => showTerminal(card)} />
      )}
      {(isWorking(card) || card.phase === 'starting') && isOurs(card) && (
        <IconButton icon="debug-stop" label="Stop" onClick={() => cancel(card)} />
      )}
      {(card.phase === 'queued' || card.phase === 'unsent') && isOurs(card) && (
        <IconButton icon="close" label="Remove" onClick={() => withdraw(card)} />
      )}
      {reply && <CopyButton text={reply} label="Copy the reply" />}
    </div>
  );
}

export function NextSteps({ card, canLaunch }: { card: TurnCard; canLaunch: boolean }): ReactElement | null {
  const askAgent = (): void => postAndRefocus({ type: 'askAgent', cardId: card.id });
  const sendNow = (): void => postAndRefocus({ type: 'sendNow', cardId: card.id });
  const edit = (): void => postAndRefocus({ type: 'withdraw', cardId: card.id, toBox: true });
  if (!isOurs(card)) return null;
  switch (card.phase) {
    case 'routing':
      return (
        <div className="actions muted">
          <KeyButton label="Send now" shortcut="Enter" onClick={sendNow} />
          <KeyButton label="Cancel" shortcut="Escape" onClick={() => cancel(card)} />
        </div>
      );
    case 'queued':
      return (
        <div className="actions">
          <Button onClick={sendNow}>Stop and send now</Button>
          <Button onClick={edit}>Edit</Button>
        </div>
      );
    case 'held':
      return (
        <div className="actions">
          {canLaunch && <Button onClick={askAgent}>Send</Button>}
          <Button onClick={edit}>Edit</Button>
          <Button onClick={() => withdraw(card)}>Remove</Button>
        </div>
      );
    case 'answered':
      return card.nextId ? null : (
        <div className="actions">
          <Button onClick={askAgent}>Ask the agent instead</Button>
        </div>
      );
    case 'unsent': {
      const task = [card.decision?.forward ?? card.prompt, ...card.attachments.map(({ text }) => text)].join('\n\n');
      return (
        <div className="actions">
          {canLaunch && <Button onClick={askAgent}>Send to the agent</Button>}
          <Button onClick={() => putInBox(card)}>Edit</Button>
          <CopyButton text={task} label="Copy" labelled />
        </div>
      );
    }
    default:
      return null;
  }
}
