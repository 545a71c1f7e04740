import type { ReactElement } from 'react';
import type { Card } from '../../src/extension/chat/cards';
import { Composer } from './composer/Composer';
import { Feed } from './Feed';
import { Callout } from './parts/Callout';
import { Remark } from './parts/Remark';
import { AtWork } from './session/AtWork';
import { SessionBar } from './session/SessionBar';
import { Worktree, WorktreeOffer } from './session/Worktree';
import { chat, turnsOf } from './store';
import { phaseText, ROUTES } from './turn/wording';
import { Welcome } from './Welcome';

export function App(): ReactElement | null {
  const { cards, hasEarlier, status } = chat.use();
  if (!cards) return null;
  const turns = turnsOf(cards);
  const blocked = status?.blocked;
  const onCard = turns.at(-1)?.problems.find(({ message }) => message === blocked?.message);
  // After a reload a card still has the reason, but no longer the step that mends it.
  const isSaidOnCard = onCard !== undefined && onCard.actions[0]?.id === blocked?.actions[0]?.id;
  return (
    <main className="chat">
      <h1 className="visually-hidden">PromptPilot chat</h1>
      {status && <AtWork sessions={status.work.sessions} shownId={status.session.id} />}
      {cards.length === 0 ? (
        <Welcome status={status} />
      ) : (
        <Feed key={status?.session.id} hasEarlier={hasEarlier} cards={cards} status={status} />
      )}
      <div className="dock">
        {blocked && !isSaidOnCard && <Callout tone="warning" {...blocked} />}
        {status?.session.advice && <Remark tone="info" {...status.session.advice} />}
        {status?.work.cleanedHooks && <Remark tone="warning" {...status.work.cleanedHooks} />}
        {status?.work.rival && <WorktreeOffer {...status.work.rival} />}
        {status?.work.worktree && <Worktree {...status.work.worktree} />}
        {status && <SessionBar status={status} />}
        <Composer turns={turns} status={status} />
      </div>
      <p className="visually-hidden" role="status">
        {announcement(cards)}
      </p>
    </main>
  );
}

/** One sentence for a screen reader each time a card moves on. */
function announcement(cards: Card[]): string {
  const card = cards.toSorted((one, other) => one.updatedAt - other.updatedAt).at(-1);
  if (card?.kind !== 'turn') return card?.title ?? '';
  const { decision, phase, problems, remarks, broken } = card;
  const sentences = [
    decision && `Route: ${ROUTES[decision.route].word}`,
    phase === 'asking' ? decision?.question : phaseText(card),
    broken.length > 0 && 'A constraint was broken',
    (problems[0] ?? remarks[0])?.message,
  ];
  return sentences.filter(Boolean).join('. ');
}
