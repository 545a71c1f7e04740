import { type ReactElement, type ReactNode, useState } from 'react';
import type { Action, NoticeCard } from '../../../src/extension/chat/cards';
import { clip } from '../../../src/text/clip';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';

const MAX_LENGTH = 4000;

interface RemarkProps {
  tone: NoticeCard['tone'];
  message: string;
  actions?: Action[];
  cardId?: string | null;
  /** Until the user says otherwise. */
  startsOpen?: boolean;
  /** More about it, shown while it is unfolded. */
  children?: ReactNode;
}

/** An offer or a notice: one quiet line with its next steps. A click unfolds the whole of it. */
export function Remark({
  tone,
  message,
  actions = [],
  cardId = null,
  startsOpen = false,
  children,
}: RemarkProps): ReactElement {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const isOpen = chosen ?? startsOpen;
  const take = ({ id }: Action): void => post({ type: 'action', action: id, cardId });
  const text = clip(message, MAX_LENGTH);
  return (
    <div className="remark">
      <Button
        kind="quiet"
        className={`said ${tone}`}
        title={text}
        aria-expanded={isOpen}
        onClick={() => setChosen(!isOpen)}
      >
        <Icon name={tone} />
        <span className={isOpen ? 'verbatim' : 'clipped'}>{text}</span>
      </Button>
      {isOpen && children && <div className="rest stack">{children}</div>}
      <span className="next">
        {actions.map((action) =>
          action.id === 'dismiss' ? (
            <IconButton key={action.id} icon="close" label={action.label} onClick={() => take(action)} />
          ) : (
            <Button key={action.id} kind="link" onClick={() => take(action)}>
              {action.label}
            </Button>
          ),
        )}
      </span>
    </div>
  );
}
