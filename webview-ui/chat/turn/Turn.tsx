import { memo, type ReactElement } from 'react';
import type { Problem, TurnCard } from '../../../src/extension/chat/cards';
import { clip } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { Verdict } from '../checks/Verdict';
import { post } from '../host';
import { Callout } from '../parts/Callout';
import { Note } from '../parts/Note';
import { Remark } from '../parts/Remark';
import { Request } from '../request/Request';
import { Work } from '../steps/Work';
import { compact } from '../text/format';
import { LongText } from '../text/LongText';
import { Markdown } from '../text/Markdown';
import { Waiting } from './Activity';
import { BrokenConstraints, ChangedFiles } from './ChangedFiles';
import { Details } from './Details';
import { Effects } from './Effects';
import { NextSteps, Progress } from './Progress';
import { Prompt } from './Prompt';
import { Question } from './Question';
import { Refusals } from './Refusals';
import { Review } from './Review';
import { EditAndRetry, FoldedIfRewound } from './Rewind';
import { PlanOffer, StrayFiles } from './Spec';
import { isWorking } from './wording';

interface TurnProps {
  card: TurnCard;
  isLatest: boolean;
  canLaunch: boolean;
}

export const Turn = memo(function Turn({ card, isLatest, canLaunch }: TurnProps): ReactElement {
  const { decision, phase } = card;
  // A plan that ended its turn has been passed over once another prompt follows.
  const request = isLatest || isWorking(card) ? card.request : null;
  const reply = phase === 'answered' ? (decision?.answer ?? null) : card.lastMessage;
  return (
    <article id={card.id} className="card turn" data-phase={phase} aria-label="Turn">
      <FoldedIfRewound card={card}>
        <Prompt card={card} />
        <AddedWords card={card} />
        {decision && phase === 'asking' && <Question card={card} decision={decision} />}
        {decision && phase === 'review' && <Review card={card} decision={decision} />}
        {phase !== 'asking' && phase !== 'review' && <Progress card={card} reply={reply} />}
        <PlanOffer card={card} />
        {card.agentName !== null && <Work card={card} />}
        {!isWorking(card) &&
          [...card.earlierReplies, reply].map(
            (text, index) => text && <Markdown key={index} text={text} links={card.links} />,
          )}
        {request && <Request key={request.id} card={card} request={request} />}
        {!request && phase === 'waiting' && <Waiting card={card} />}
        {problemsOn(card, isLatest).map((problem, index) => (
          <Callout key={index} tone={phase === 'failed' ? 'error' : 'warning'} cardId={card.id} {...problem} />
        ))}
        <Verdict card={card} isLatest={isLatest} />
        <Refusals card={card} />
        <BrokenConstraints card={card} />
        <StrayFiles card={card} />
        <ChangedFiles card={card} isLatest={isLatest} />
        <NextSteps card={card} canLaunch={canLaunch} />
        <EditAndRetry card={card} />
        <Effects effects={card.effects} />
        {card.remarks.map((remark) => (
          <Remark key={remark.message} tone="warning" cardId={card.id} {...remark} />
        ))}
        <Notes card={card} />
        {decision && <Details card={card} decision={decision} />}
      </FoldedIfRewound>
    </article>
  );
});

/** The other agent is handed the session's latest work, so an earlier turn has none to hand over. */
function problemsOn(card: TurnCard, isLatest: boolean): Problem[] {
  if (isLatest || isWorking(card)) return card.problems;
  return card.problems.map(({ message, actions }) => ({
    message,
    actions: actions.filter(({ id }) => id !== 'continueElsewhere'),
  }));
}

/** What went to the agent after the prompt, in the order in which it went. */
function AddedWords({ card: { clarification, decision, edited, phase, steering } }: { card: TurnCard }): ReactElement {
  return (
    <>
      {clarification && <Aside label={clarification.question} text={clarification.answer} />}
      {decision?.brief && phase !== 'review' && (
        <Aside label={edited ? 'Your brief' : "PromptPilot's brief"} text={decision.brief} />
      )}
      {steering.map((text, index) => (
        <Aside key={index} label="Sent during the turn" text={text} />
      ))}
    </>
  );
}

function Aside({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <figure className="aside">
      <figcaption className="muted">{label}</figcaption>
      <LongText text={text} lines={3} />
    </figure>
  );
}

function Notes({ card }: { card: TurnCard }): ReactElement {
  const { decision, rollover, notes } = card;
  return (
    <>
      {decision?.corrections.map((correction) => (
        <Note key={correction} icon="shield">
          Only your words were sent. {clip(correction, 400)}
        </Note>
      ))}
      {rollover && (
        <Note icon="debug-restart">
          Left a thread of {compact(rollover.tokensBefore)} tokens for a fresh one, and carried about{' '}
          {compact(rollover.tokensCarried)}.{' '}
          {!isWorking(card) && (
            <Button kind="link" onClick={() => post({ type: 'action', action: 'backToThread', cardId: card.id })}>
              Back to the earlier thread
            </Button>
          )}
        </Note>
      )}
      {notes.map((note, index) => (
        <Note key={index} icon="info">
          {clip(note, 1000)}
        </Note>
      ))}
    </>
  );
}
