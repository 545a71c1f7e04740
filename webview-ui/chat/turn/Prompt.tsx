import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { Attached } from '../composer/Attached';
import { reuse } from '../composer/draft';
import { CopyButton } from '../text/CopyButton';
import { LongText } from '../text/LongText';

const TYPED_IN = {
  terminal: 'Typed in the terminal',
  hook: 'Typed in an agent started by hand',
  cli: 'Sent with prpt',
};

/** All of the user's own words: the prompt, an answer to our question, and a brief that they edited. */
export function putInBox({ prompt, pasted, clarification, edited, decision, attachments, images }: TurnCard): void {
  const text = [prompt, clarification?.answer, edited && decision?.brief].filter(Boolean).join('\n\n');
  reuse({ text, pasted, attachments, images });
}

export function Prompt({ card }: { card: TurnCard }): ReactElement {
  const { prompt, attachments, images, source } = card;
  return (
    <div className="prompt stack">
      <LongText text={prompt} lines={6} />
      <Attached attachments={attachments} images={images} />
      {source !== 'editor' && (
        <p className="line note">
          <Icon name="terminal" />
          {TYPED_IN[source]}
        </p>
      )}
      <div className="hover-tools">
        <IconButton icon="edit" label="Use again" onClick={() => putInBox(card)} />
        <CopyButton text={prompt} label="Copy what you typed" />
      </div>
    </div>
  );
}
