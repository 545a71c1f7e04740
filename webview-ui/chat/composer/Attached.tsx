import { type ReactElement, type ReactNode, useState } from 'react';
import type { Attachment, Image } from '../../../src/extension/chat/cards';
import { clip } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Chip } from '../parts/Chip';
import { LongText } from '../text/LongText';
import { Thumbnail } from './Thumbnail';

interface AttachedProps {
  attachments: Attachment[];
  images: Image[];
  onRemove?: (removed: Attachment | Image) => void;
  /** More chips. */
  children?: ReactNode;
}

/** What goes with a prompt, in the box and on its card. A chip unfolds to exactly the text that the agent gets. */
export function Attached({ attachments, images, onRemove, children }: AttachedProps): ReactElement | null {
  const [openId, setOpenId] = useState<string>();
  const open = attachments.find(({ id }) => id === openId);
  if (attachments.length + images.length === 0 && !children) return null;
  return (
    <div className="attached stack">
      <div className="chips">
        {images.map((image) => (
          <Thumbnail key={image.path} image={image} onRemove={onRemove && (() => onRemove(image))} />
        ))}
        {attachments.map((attachment) => (
          <Chip
            key={attachment.id}
            icon={attachment.path ? 'code' : 'terminal'}
            label={attachment.label}
            tooltip={clip(attachment.text, 600)}
            isOpen={attachment === open}
            onOpen={() => setOpenId(attachment === open ? undefined : attachment.id)}
            onRemove={onRemove && (() => onRemove(attachment))}
          />
        ))}
        {children}
      </div>
      {open && (
        <div className="attached-text">
          <LongText text={open.text} lines={12} />
          {open.path && (
            <Button kind="link" onClick={() => post({ type: 'openFile', path: open.path })}>
              Open file
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
