import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { ChatStatus } from '../../../src/extension/chat/protocol';
import { clip } from '../../../src/text/clip';
import { IconButton } from '../../common/Button';
import { post } from '../host';
import { AttachmentChip } from '../parts/AttachmentChip';
import { Chip } from '../parts/Chip';
import { Picker } from '../parts/Picker';
import { chat, turnsOf } from '../store';
import { answerWith, optionFor } from '../turn/Question';
import { changeDraft, draft, focusPrompt, postAndRefocus, takeDraft } from './draft';
import { unfold } from './folded-text';
import { PromptBox } from './PromptBox';

function send(preview: boolean): void {
  const { text, attachments } = draft.get();
  if (text.trim() === '') return;
  const latest = turnsOf(chat.get().cards).at(-1);
  const option = optionFor(latest, text);
  if (latest && option && attachments.length === 0) {
    takeDraft();
    answerWith(latest, option);
  } else {
    const as = latest?.phase === 'asking' && !text.startsWith('/') ? 'answer' : 'prompt';
    postAndRefocus({ type: 'send', draft: takeDraft(), as, wants: preview ? { review: true } : {} });
  }
}

export function Composer({ turns, status }: { turns: TurnCard[]; status: ChatStatus | null }): ReactElement {
  const isEmpty = draft.use().text.trim() === '';
  const description = turns.length > 0 && status?.normalizer.description;
  return (
    <>
      <div className="composer">
        <Chips />
        <PromptBox turns={turns} onSend={send} />
        <div className="composer-bar">
          <div className="pickers">{status && <Pickers status={status} />}</div>
          <IconButton icon="eye" label="Preview (Alt+Enter)" disabled={isEmpty} onClick={() => send(true)} />
          <IconButton icon="send" label="Send (Enter)" disabled={isEmpty} onClick={() => send(false)} />
        </div>
      </div>
      {description && (
        <p className="provider clipped muted" title={description}>
          {description}
        </p>
      )}
    </>
  );
}

function Pickers({ status: { agent, normalizer } }: { status: ChatStatus }): ReactElement {
  return (
    <>
      <Picker
        label="Agent"
        icon="terminal"
        value={agent.choice}
        options={agent.options}
        onChoose={(choice) => post({ type: 'chooseAgent', agent: choice })}
      />
      <Picker
        label="Normalizer"
        icon="compass"
        value={normalizer.choice}
        options={normalizer.options}
        onChoose={(choice) => post({ type: 'chooseNormalizer', normalizer: choice })}
      />
    </>
  );
}

function Chips(): ReactElement | null {
  const { text, pastes, attachments } = draft.use();
  const pasted = Object.entries(pastes).filter(([marker]) => text.includes(marker));
  if (attachments.length + pasted.length === 0) return null;

  function change(to: Parameters<typeof changeDraft>[0]): void {
    changeDraft(to);
    focusPrompt();
  }
  return (
    <div className="chips">
      {attachments.map((attachment) => (
        <AttachmentChip
          key={attachment.id}
          attachment={attachment}
          onRemove={() => change({ attachments: attachments.filter((other) => other !== attachment) })}
        />
      ))}
      {pasted.map(([marker, content]) => (
        <Chip
          key={marker}
          icon="note"
          label={marker.slice(1, -1)}
          tooltip={`Sent in full in place of its marker. Click to unfold it.\n\n${clip(content, 400)}`}
          onOpen={() => change({ text: unfold({ text, pastes: { [marker]: content } }) })}
          onRemove={() => change({ text: text.replaceAll(marker, '') })}
        />
      ))}
    </div>
  );
}
