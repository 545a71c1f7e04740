import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from '../../common/Button';

const STEP = 200;

interface CappedListProps<Item> {
  items: Item[];
  /** How many are shown at first. */
  first: number;
  className?: string;
  label?: string;
  children: (item: Item) => ReactNode;
}

export function CappedList<Item>({ items, first, className, label, children }: CappedListProps<Item>): ReactElement {
  const [limit, setLimit] = useState(first);
  const hidden = items.length - limit;
  return (
    <ul className={className} aria-label={label}>
      {items.slice(0, limit).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {hidden > 0 && (
        <li className="more">
          <Button kind="link" onClick={() => setLimit(limit + STEP)}>
            {hidden.toLocaleString('en-US')} more
          </Button>
        </li>
      )}
    </ul>
  );
}
