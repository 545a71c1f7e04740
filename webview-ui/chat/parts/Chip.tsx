import type { ReactElement } from 'react';
import { Button, IconButton } from '../../common/Button';

interface ChipProps {
  icon: string;
  label: string;
  tooltip: string;
  /** For a chip that unfolds. */
  isOpen?: boolean;
  onOpen: () => void;
  onRemove?: () => void;
}

export function Chip({ icon, label, tooltip, isOpen, onOpen, onRemove }: ChipProps): ReactElement {
  return (
    <span className="chip">
      <Button kind="quiet" icon={icon} title={tooltip} aria-expanded={isOpen} onClick={onOpen}>
        <span className="clipped">{label}</span>
      </Button>
      {onRemove && <IconButton icon="close" label={`Remove ${label}`} onClick={onRemove} />}
    </span>
  );
}
