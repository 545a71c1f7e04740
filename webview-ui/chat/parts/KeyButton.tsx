import type { ReactElement } from 'react';
import { Button } from '../../common/Button';

interface KeyButtonProps {
  label: string;
  shortcut: 'Enter' | 'Escape';
  onClick: () => void;
}

/** A quiet button that shows the key which does the same. */
export function KeyButton({ label, shortcut, onClick }: KeyButtonProps): ReactElement {
  return (
    <Button kind="quiet" aria-keyshortcuts={shortcut} onClick={onClick}>
      {label}
      <span className="key" aria-hidden="true">
        {shortcut === 'Escape' ? 'Esc' : shortcut}
      </span>
    </Button>
  );
}
