import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { unique } from '../../../src/text/lists';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { postAndRefocus } from '../composer/draft';
import { CappedList } from '../parts/CappedList';
import { chat } from '../store';
import { isOurs } from './wording';

type Refusal = TurnCard['refusals'][number];

/** One line for each path or command that a constraint stopped, however often the agent tried. */
export function Refusals({ card }: { card: TurnCard }): ReactElement | null {
  if (card.refusals.length === 0) return null;
  const subjects = unique(card.refusals.map(({ subject }) => subject));
  const tries = subjects.map((subject) => card.refusals.filter((call) => call.subject === subject));
  return (
    <CappedList className="stack refusals" label="Refusals" items={tries} first={4}>
      {(calls) => <Tries card={card} calls={calls} />}
    </CappedList>
  );
}

function Tries({ card, calls }: { card: TurnCard; calls: Refusal[] }): ReactElement | null {
  const passes = chat.use().status?.session.passes ?? [];
  const latest = calls.at(-1);
  if (!latest) return null;
  const { subject, wasAllowed, wasAsked } = latest;
  const stopped = calls.filter((call) => !call.wasAllowed).length;
  const pass = passes.find((each) => each.turnId === card.id && each.subject === subject && each.after === stopped);
  return (
    <div className="line">
      <Icon name={wasAllowed ? 'unlock' : 'shield'} />
      <div className="grow">
        <p>
          {summaryOf(calls)}: <code>{subject}</code>
        </p>
        {unique(calls.map(({ constraint }) => constraint)).map((constraint) => (
          <p key={constraint} className="muted">
            “{constraint}”
          </p>
        ))}
        {pass?.state === 'used' && !wasAllowed && <p>You allowed one more try, and it was used.</p>}
        {pass?.state === 'open' && (
          <p>
            You allowed one more try in this task.{!isOurs(card) && ' Tell the agent to try again.'}
            <Button
              kind="link"
              aria-label={`Withdraw: ${subject}`}
              onClick={() => postAndRefocus({ type: 'constraint', change: { kind: 'withdrawPass', id: pass.id } })}
            >
              Withdraw
            </Button>
          </p>
        )}
        {!wasAllowed && !wasAsked && (!pass || pass.state === 'ended') && (
          <Button
            aria-label={`Allow once: ${subject}`}
            onClick={() => postAndRefocus({ type: 'allowOnce', cardId: card.id, subject })}
          >
            Allow once
          </Button>
        )}
      </div>
    </div>
  );
}

/** Such as "Allowed once, then refused 2 times". */
function summaryOf(calls: Refusal[]): string {
  const verbOf = ({ wasAllowed, wasAsked }: Refusal): string =>
    wasAsked ? 'put to you' : wasAllowed ? 'allowed' : 'refused';
  const verbs = calls.map(verbOf);
  const parts = unique(verbs.toReversed())
    .reverse()
    .map((verb) => {
      const times = verbs.filter((each) => each === verb).length;
      return times > 1 ? `${verb} ${times} times` : verb === 'allowed' ? 'allowed once' : verb;
    });
  return parts.join(', then ').replace(/^./, (first) => first.toUpperCase());
}
