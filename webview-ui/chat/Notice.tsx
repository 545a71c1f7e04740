import { memo, type ReactElement } from 'react';
import type { NoticeCard } from '../../src/extension/chat/cards';
import { CappedList } from './parts/CappedList';
import { Folds } from './parts/Folds';
import { Remark } from './parts/Remark';
import { LongText } from './text/LongText';

/** A report that the user asked for is unfolded until anything follows it. An offer never unfolds by itself. */
export const Notice = memo(function Notice({ card, isLast }: { card: NoticeCard; isLast: boolean }): ReactElement {
  const isOffer = card.actions.some(({ id }) => id === 'dismiss');
  const folds = card.sections.map(({ title, items }) => ({
    id: title,
    label: `${title} (${items.length})`,
    content: () => (
      <CappedList className="bullets" items={items} first={20}>
        {(item) => <LongText text={item} lines={4} />}
      </CappedList>
    ),
  }));
  return (
    <article className="card notice" aria-label={card.title}>
      <Remark
        tone={card.tone}
        message={card.title}
        actions={card.actions}
        cardId={card.id}
        startsOpen={isLast && !isOffer}
      >
        {card.lines.length > 0 && (
          <CappedList className="stack" items={card.lines} first={2}>
            {(line) => <LongText text={line} lines={3} />}
          </CappedList>
        )}
        <Folds folds={folds} />
      </Remark>
    </article>
  );
});
