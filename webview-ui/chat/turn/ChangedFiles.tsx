import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { CappedList } from '../parts/CappedList';
import { splitPath } from '../text/format';

const openDiff = (card: TurnCard, path: string): void => post({ type: 'openDiff', cardId: card.id, path });

export function ChangedFiles({ card }: { card: TurnCard }): ReactElement | null {
  const files = card.changes?.files ?? [];
  if (files.length === 0) return null;
  return (
    <div className="changed-files">
      <p className="muted">{plural(files.length, 'file')} changed</p>
      <CappedList label="Changed files" items={files} first={8}>
        {({ path, change, by }) => (
          <Button kind="quiet" icon="file" title={`Open the diff of ${path}`} onClick={() => openDiff(card, path)}>
            <span className="clipped grow">
              {splitPath(path).name} <span className="muted">{splitPath(path).folder}</span>
            </span>
            {by !== 'turn' && <span className="muted kind">{by === 'user' ? 'saved by you' : 'not by this turn'}</span>}
            <span className={`change ${change}`} role="img" aria-label={change}>
              {change.charAt(0).toUpperCase()}
            </span>
          </Button>
        )}
      </CappedList>
    </div>
  );
}

export function BrokenConstraints({ card }: { card: TurnCard }): ReactElement[] {
  const constraints = new Set(card.broken.map(({ constraint }) => constraint));
  return [...constraints].map((constraint) => (
    <Callout key={constraint} tone="warning" message={`Changed in spite of “${constraint}”:`}>
      <CappedList items={card.broken.filter((broken) => broken.constraint === constraint)} first={4}>
        {({ file }) => (
          <Button kind="link" icon="diff" title={`Open the diff of ${file}`} onClick={() => openDiff(card, file)}>
            {file}
          </Button>
        )}
      </CappedList>
    </Callout>
  ));
}
