import { type ReactElement, useState } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { unique } from '../../../src/text/lists';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { postAndRefocus } from '../composer/draft';
import { CappedList } from '../parts/CappedList';
import { isOurs } from './wording';

type Refusal = TurnCard['refusals'][number];

/** One line for each path or command that a constraint stopped, however often the agent tried. */
export function Refusals({ card }: { card: TurnCard }): ReactElement | null {
  if (card.refusals.length === 0) return null;
  const keyOf = ({ constraintId, subject }: Refusal): string => `${constraintId} ${subject}`;
  const tries = unique(card.refusals.map(keyOf)).map((key) => card.refusals.filter((call) => keyOf(call) === key));
  return (
    <CappedList className="stack refusals" label="Refusals" items={tries} first={4}>
      {(calls) => <Tries key={calls.length} card={card} calls={calls} />}
    </CappedList>
  );
}

function Tries({ card, calls }: { card: TurnCard; calls: Refusal[] }): ReactElement | null {
  const [isAllowed, setAllowed] = useState(false);
  const latest = calls.at(-1);
  if (!latest) return null;
  const { constraintId: id, constraint, subject, wasAllowed } = latest;
  const refused = calls.filter((call) => !call.wasAllowed).length;

  function allow(): void {
    setAllowed(true);
    postAndRefocus({ type: 'allowOnce', cardId: card.id, id, subject });
  }
  return (
    <div className="line">
      <Icon name={wasAllowed ? 'unlock' : 'shield'} />
      <div className="grow">
        <p>
          {wasAllowed ? 'Allowed once' : refused > 1 ? `Refused ${refused} times` : 'Refused'}: <code>{subject}</code>
        </p>
        <p className="muted">“{constraint}”</p>
        {isAllowed && <p>You allowed one more try.{!isOurs(card) && ' Tell the agent to try again.'}</p>}
        {!wasAllowed && !isAllowed && (
          <Button aria-label={`Allow once: ${subject}`} onClick={allow}>
            Allow once
          </Button>
        )}
      </div>
    </div>
  );
}
