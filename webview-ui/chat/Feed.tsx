import { type MouseEvent, type ReactElement, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Card } from '../../src/extension/chat/cards';
import type { ChatStatus } from '../../src/extension/chat/protocol';
import { Button, IconButton } from '../common/Button';
import { post } from './host';
import { Notice } from './Notice';
import { turnsOf } from './store';
import { Turn } from './turn/Turn';
import { SetUp } from './Welcome';

/** Older cards are rendered on request, so a long chat is as fast as a short one. */
const PAGE = 30;
const NEAR_END_PIXELS = 24;

export function Feed({
  cards,
  hasEarlier,
  status,
}: {
  cards: Card[];
  hasEarlier: boolean;
  status: ChatStatus | null;
}): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const [isAway, setAway] = useState(false);
  const latestTurnId = turnsOf(cards).at(-1)?.id;
  const lastId = cards.at(-1)?.id;
  // A new card folds the earlier ones away again.
  const [earlier, setEarlier] = useState({ lastId, count: 0 });
  const earlierCount = earlier.lastId === lastId ? earlier.count : 0;
  const start = Math.max(0, cards.length - PAGE - earlierCount);

  function follow(): void {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  // A new card brings the view back to the end.
  useLayoutEffect(follow, [lastId]);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !list.current) return undefined;
    const observer = new ResizeObserver(() => {
      if (following.current) box.scrollTo({ top: box.scrollHeight });
      else noteScroll(box);
    });
    observer.observe(box);
    observer.observe(list.current);
    return () => observer.disconnect();
  }, []);

  function noteScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
    // Growing content also leaves the end behind, but only the user scrolls up.
    if (isAtEnd || scrollTop < lastTop.current) following.current = isAtEnd;
    lastTop.current = scrollTop;
    setAway(!following.current);
  }

  function showEarlier(): void {
    if (hasEarlier && start < PAGE * 2) post({ type: 'showEarlier' });
    const firstCard = list.current?.querySelector('.card');
    flushSync(() => setEarlier({ lastId, count: earlierCount + PAGE * 2 }));
    firstCard?.scrollIntoView({ block: 'center' });
  }

  /** What the user unfolds must open below the button, not push it out of sight. */
  function holdStill({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest('[aria-expanded], .show-more')) following.current = false;
  }

  return (
    <div className="feed">
      <section
        ref={scroller}
        className="scroller"
        aria-label="Turns"
        onClickCapture={holdStill}
        onScroll={(event) => noteScroll(event.currentTarget)}
      >
        <div ref={list} className="cards">
          {!latestTurnId && <SetUp status={status} />}
          {(start > 0 || hasEarlier) && (
            <Button kind="link" className="earlier" onClick={showEarlier}>
              Show earlier turns
            </Button>
          )}
          {cards
            .slice(start)
            .map((card) =>
              card.kind === 'notice' ? (
                <Notice key={card.id} card={card} isLast={card.id === lastId} />
              ) : (
                <Turn key={card.id} card={card} isLatest={card.id === latestTurnId} canLaunch={!status?.blocked} />
              ),
            )}
        </div>
      </section>
      {isAway && (
        <div className="to-latest">
          <IconButton icon="arrow-down" label="Go to the latest turn" onClick={follow} />
        </div>
      )}
    </div>
  );
}
