import type { ReactElement } from 'react';
import type { Attachment } from '../../../src/extension/chat/cards';
import { clip } from '../../../src/text/clip';
import { post } from '../host';
import { Chip } from './Chip';

export function AttachmentChip(props: { attachment: Attachment; onRemove?: () => void }): ReactElement {
  const { label, path, text } = props.attachment;
  const open = (): void => post({ type: 'openFile', path });
  return <Chip icon="code" label={label} tooltip={clip(text, 600)} onOpen={open} onRemove={props.onRemove} />;
}
