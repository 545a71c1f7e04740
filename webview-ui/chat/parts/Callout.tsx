import type { ReactElement, ReactNode } from 'react';
import type { Action, NoticeCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { LongText } from '../text/LongText';

export function ActionButtons({ actions, cardId }: { actions: Action[]; cardId: string | null }): ReactElement | null {
  if (actions.length === 0) return null;
  return (
    <div className="actions">
      {actions.map(({ id, label }) => (
        <Button key={id} onClick={() => post({ type: 'action', action: id, cardId })}>
          {label}
        </Button>
      ))}
    </div>
  );
}

interface CalloutProps {
  tone: NoticeCard['tone'];
  message: string;
  actions?: Action[];
  cardId?: string | null;
  children?: ReactNode;
}

/** Something that needs the user's attention, with its next steps. */
export function Callout({ tone, message, actions = [], cardId = null, children }: CalloutProps): ReactElement {
  return (
    <div className={`callout ${tone}`}>
      <Icon name={tone} />
      <div className="stack">
        <LongText text={message} lines={8} />
        <ActionButtons actions={actions} cardId={cardId} />
        {children}
      </div>
    </div>
  );
}
