import { type DragEvent, type ReactElement, useRef, useState } from 'react';
import type { Attachment, Image, TurnCard } from '../../../src/extension/chat/cards';
import type { ChatStatus } from '../../../src/extension/chat/protocol';
import { clip } from '../../../src/text/clip';
import { Button, IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { Chip } from '../parts/Chip';
import { Attached } from './Attached';
import { box, changeBox, spendSelection } from './box';
import { changeDraft, draft, focusPrompt } from './draft';
import { addDropped, addFiles, holdsFiles } from './files';
import { unfold } from './folded-text';
import { OTHER_KEY } from './keys';
import { Pickers } from './Pickers';
import { PromptBox } from './PromptBox';
import { RolloverOffer } from './RolloverOffer';
import { offeredSelection, send, type Way, waysFor } from './sending';

const WAYS: Record<Exclude<Way, 'send'>, { label: string; effect: string }> = {
  answer: { label: 'Answer', effect: 'Answer the question' },
  newPrompt: { label: 'New prompt', effect: 'Leave the question, and send this as a new prompt' },
  freshThread: { label: 'Fresh thread', effect: 'Send in a fresh thread that is given the dialogue' },
  queue: { label: 'Queue', effect: 'Send when the running turn has ended' },
  steer: { label: 'Steer', effect: 'Send into the running turn' },
};

export function Composer({ turns, status }: { turns: TurnCard[]; status: ChatStatus | null }): ReactElement {
  const { text } = draft.use();
  const { isAdding } = box.use();
  const [isDropping, setDropping] = useState(false);
  const isEmpty = text.trim() === '';
  const ways = waysFor(turns, status);
  const [way, otherWay] = ways;

  function handleDrag(event: DragEvent): void {
    if (!holdsFiles(event.dataTransfer)) return;
    event.preventDefault();
    setDropping(event.type === 'dragover');
    if (event.type === 'drop') addDropped(event.dataTransfer);
  }
  return (
    <>
      <Notes />
      <fieldset
        className={isDropping ? 'composer dropping' : 'composer'}
        aria-label="Prompt box"
        onDragOver={handleDrag}
        onDragLeave={handleDrag}
        onDrop={handleDrag}
      >
        {status?.session.thread && <RolloverOffer thread={status.session.thread} isOpen={otherWay === 'freshThread'} />}
        <Chips />
        <PromptBox turns={turns} ways={ways} />
        <div className="composer-bar">
          <AddImage />
          <IconButton icon="eye" label="Preview (Alt+Enter)" disabled={isEmpty} onClick={() => send(way, true)} />
          {isAdding && <Icon name="loading" spin />}
          <span className="grow" />
          {otherWay && <SendButton way={otherWay} isMain={false} disabled={isEmpty} />}
          <SendButton way={way} isMain disabled={isEmpty} />
        </div>
      </fieldset>
      {status && <Pickers status={status} />}
    </>
  );
}

function SendButton({ way, isMain, disabled }: { way: Way; isMain: boolean; disabled: boolean }): ReactElement {
  const shared = { disabled, onClick: () => send(way) };
  if (way === 'send') return <IconButton icon="send" label="Send (Enter)" {...shared} />;
  const { label, effect } = WAYS[way];
  return (
    <Button kind={isMain ? 'secondary' : 'quiet'} title={`${effect} (${isMain ? 'Enter' : OTHER_KEY})`} {...shared}>
      {label}
      {isMain && <Icon name="newline" />}
    </Button>
  );
}

/** The browser's own dialog, because in a remote window the screenshot is on the user's side. */
function AddImage(): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon="file-media" label="Add an image" onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        multiple
        hidden
        onChange={({ target }) => {
          addFiles([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

function Notes(): ReactElement {
  const { problems } = box.use();
  function dismiss(): void {
    changeBox({ problems: [] });
    focusPrompt();
  }
  return (
    <>
      {problems.length > 0 && (
        <p className="box-note line warning" role="alert">
          <Icon name="warning" />
          <span className="grow">{clip(problems.join(' '), 400)}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </>
  );
}

function Chips(): ReactElement {
  const { text, pastes, attachments, images } = draft.use();
  const { selection } = box.use();
  const pasted = Object.entries(pastes).filter(([marker]) => text.includes(marker));

  function change(to: Parameters<typeof changeDraft>[0]): void {
    changeDraft(to);
    focusPrompt();
  }
  function remove(removed: Attachment | Image): void {
    if ('text' in removed && removed.text === selection?.text) spendSelection();
    const stays = (other: Attachment | Image): boolean => other !== removed;
    change({ attachments: attachments.filter(stays), images: images.filter(stays) });
  }
  return (
    <Attached attachments={[...attachments, ...offeredSelection()]} images={images} onRemove={remove}>
      {pasted.length > 0 &&
        pasted.map(([marker, content]) => (
          <Chip
            key={marker}
            icon="note"
            label={marker.slice(1, -1)}
            tooltip={`Sent in full in place of its marker. Click to unfold it.\n\n${clip(content, 400)}`}
            onOpen={() => change({ text: unfold({ text, pastes: { [marker]: content } }) })}
            onRemove={() => change({ text: text.replaceAll(marker, '') })}
          />
        ))}
    </Attached>
  );
}
