import { memo, type ReactElement } from 'react';
import type { NoticeCard } from '../../src/extension/chat/cards';
import { Icon } from '../common/Icon';
import { ActionButtons } from './parts/Callout';
import { CappedList } from './parts/CappedList';
import { Folds } from './parts/Folds';
import { LongText } from './text/LongText';

export const Notice = memo(function Notice({ card }: { card: NoticeCard }): ReactElement {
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
      <h2 className={`line ${card.tone}`}>
        <Icon name={card.tone} />
        {card.title}
      </h2>
      {card.lines.length > 0 && (
        <CappedList className="stack" items={card.lines} first={2}>
          {(line) => <LongText text={line} lines={3} />}
        </CappedList>
      )}
      <Folds folds={folds} />
      <ActionButtons actions={card.actions} cardId={card.id} />
    </article>
  );
});
