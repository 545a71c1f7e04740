import { type ReactElement, type ReactNode, useId, useState } from 'react';
import { Button } from '../../common/Button';
import { reveal } from './reveal';

export interface Fold {
  id: string;
  label: string;
  /** Shown in place of the label. */
  face?: ReactNode;
  /** Called only while the fold is open. */
  content: () => ReactNode;
}

interface FoldsProps {
  folds: Fold[];
  /** Shown beside the row while everything is folded. */
  gist?: string;
}

/** A row of details, of which one at a time is unfolded. */
export function Folds({ folds, gist }: FoldsProps): ReactElement | null {
  const [chosen, setChosen] = useState<string | null>(null);
  const panelId = useId();
  const open = folds.find(({ id }) => id === chosen);
  if (folds.length === 0) return null;
  return (
    <div className="folds">
      <div className="fold-row">
        {folds.map((fold) => (
          <Button
            key={fold.id}
            kind="quiet"
            icon={fold === open ? 'chevron-down' : 'chevron-right'}
            aria-label={fold.label}
            aria-expanded={fold === open}
            aria-controls={fold === open ? panelId : undefined}
            onClick={() => setChosen(fold === open ? null : fold.id)}
          >
            {fold.face ?? fold.label}
          </Button>
        ))}
        {gist && !open && (
          <span className="gist clipped grow muted" title={gist}>
            {gist}
          </span>
        )}
      </div>
      {open && (
        <section key={open.id} id={panelId} ref={reveal} className="fold stack" aria-label={open.label}>
          {open.content()}
        </section>
      )}
    </div>
  );
}
