import { memo, type ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { clip } from '../../../src/text/clip';
import { IconButton } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { reuse } from '../composer/draft';
import { AttachmentChip } from '../parts/AttachmentChip';
import { Callout } from '../parts/Callout';
import { CopyButton } from '../text/CopyButton';
import { LongText } from '../text/LongText';
import { Markdown } from '../text/Markdown';
import { BrokenConstraints, ChangedFiles } from './ChangedFiles';
import { DecisionSummary } from './DecisionSummary';
import { NextSteps, Progress } from './Progress';
import { Question } from './Question';
import { Receipt } from './Receipt';
import { Retired } from './Retired';
import { Review } from './Review';

const TYPED_IN = {
  terminal: 'Typed in the terminal',
  hook: 'Typed in an agent started by hand',
  cli: 'Sent with prpt',
};

interface TurnProps {
  card: TurnCard;
  isLatest: boolean;
  canLaunch: boolean;
}

export const Turn = memo(function Turn({ card, isLatest, canLaunch }: TurnProps): ReactElement {
  const { decision, phase, clarification } = card;
  const reply = phase === 'answered' ? (decision?.answer ?? null) : card.lastMessage;
  return (
    <article id={card.id} className="card turn" data-phase={phase} aria-label="Turn">
      <Prompt card={card} />
      {clarification && (
        <div className="clarification">
          <p className="muted">{clarification.question}</p>
          <LongText text={clarification.answer} lines={4} />
        </div>
      )}
      {decision && <DecisionSummary card={card} decision={decision} showsRewrite={isLatest} />}
      {card.effects.retired.length > 0 && <Retired constraints={card.effects.retired} />}
      {decision && phase === 'asking' && <Question card={card} decision={decision} />}
      {decision && phase === 'review' && <Review card={card} decision={decision} />}
      {phase !== 'asking' && phase !== 'review' && <Progress card={card} reply={reply} />}
      {reply && <Markdown text={reply} />}
      {card.notes.map((note) => (
        <p key={note} className="line note">
          <Icon name="info" />
          {clip(note, 1000)}
        </p>
      ))}
      {card.problems.map((problem) => (
        <Callout key={problem.message} tone={phase === 'failed' ? 'error' : 'warning'} cardId={card.id} {...problem} />
      ))}
      <BrokenConstraints card={card} />
      <ChangedFiles card={card} isLatest={isLatest} />
      <NextSteps card={card} canLaunch={canLaunch} />
      {card.receipt.length > 0 && <Receipt card={card} />}
    </article>
  );
});

function Prompt({ card: { prompt, attachments, images, source } }: { card: TurnCard }): ReactElement {
  return (
    <div className="prompt stack">
      <LongText text={prompt} lines={6} />
      {attachments.length > 0 && (
        <div className="chips">
          {attachments.map((attachment) => (
            <AttachmentChip key={attachment.id} attachment={attachment} />
          ))}
        </div>
      )}
      {source !== 'editor' && (
        <p className="line note">
          <Icon name="terminal" />
          {TYPED_IN[source]}
        </p>
      )}
      <div className="hover-tools">
        <IconButton icon="edit" label="Use again" onClick={() => reuse({ text: prompt, attachments, images })} />
        <CopyButton text={prompt} label="Copy what you typed" />
      </div>
    </div>
  );
}
