import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { SessionDetail, TurnDetail } from '../../src/extension/telemetry/protocol';
import { count } from '../../src/text/numbers';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { host } from './host';
import { Lines, Sentences } from './Lines';
import { OutputList } from './Outputs';
import { RouteLabel } from './RouteLabel';

export function Detail({ detail, onBack }: { detail: TurnDetail | SessionDetail; onBack(): void }): ReactElement {
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    title.current?.focus();
    window.scrollTo(0, 0);
  }, []);
  useEffect(() => {
    const backOnEscape = (event: KeyboardEvent): unknown => event.key === 'Escape' && onBack();
    window.addEventListener('keydown', backOnEscape);
    return () => window.removeEventListener('keydown', backOnEscape);
  }, [onBack]);

  return (
    <article className="detail">
      <Button kind="quiet" icon="arrow-left" title="Back (Escape)" onClick={onBack}>
        All turns
      </Button>
      <header className="page-header">
        <div>
          <h1 ref={title} tabIndex={-1}>
            {detail.type === 'turn' ? 'Turn' : detail.title}
          </h1>
          <p className="muted">{detail.heading}</p>
        </div>
      </header>
      <ol className="timeline">
        {detail.type === 'turn' ? <TurnSteps turn={detail} /> : <SessionSteps change={detail} />}
      </ol>
    </article>
  );
}

function TurnSteps({ turn }: { turn: TurnDetail }): ReactElement {
  const { clarification, forward } = turn;
  const isUnchanged = forward === turn.prompt;
  const compare = (
    <Button icon="diff" onClick={() => host.post({ type: 'diffPrompt', id: turn.id })}>
      Compare with the prompt
    </Button>
  );
  return (
    <>
      <Step icon="comment" title="Prompt">
        <LongText text={turn.prompt} />
        {turn.attachments.length > 0 && <Lines lines={[{ label: 'Attached', value: turn.attachments.join('\n') }]} />}
      </Step>
      {clarification && (
        <Step icon="question" title="Clarification">
          <Lines
            lines={[
              { label: 'Question', value: clarification.question },
              { label: 'Answer', value: clarification.answer },
            ]}
          />
        </Step>
      )}
      <Step icon="milestone" title="Route and spec">
        <p>
          <RouteLabel group={turn.group} text={turn.route} /> {turn.reason}
        </p>
        <div className="spec">
          <Lines lines={turn.spec} />
        </div>
      </Step>
      {forward !== null && (
        <>
          <Step icon="shield" title="Guard">
            <GuardFindings turn={turn} />
          </Step>
          <Step icon="send" title="Forwarded" action={!isUnchanged && compare}>
            {isUnchanged ? <p>Exactly as typed.</p> : <LongText text={forward} />}
            {turn.context && (
              <details>
                <summary>Memory sent with it</summary>
                <LongText text={turn.context} />
              </details>
            )}
          </Step>
        </>
      )}
      {turn.result.length > 0 && (
        <>
          <Step icon="fold" title="Compressions">
            {turn.outputs.length === 0 ? (
              <p className="muted">No shell output was recorded.</p>
            ) : (
              <OutputList outputs={turn.outputs} />
            )}
            {turn.moreOutputs > 0 && <p className="muted">and {count(turn.moreOutputs)} more, under Outputs</p>}
          </Step>
          <Step icon="terminal" title="Agent">
            <Lines lines={turn.result} />
          </Step>
        </>
      )}
      <Step icon="checklist" title="Receipt">
        <Lines lines={turn.receipt} />
      </Step>
    </>
  );
}

function GuardFindings({ turn: { facts, moreFacts, corrections } }: { turn: TurnDetail }): ReactElement {
  const distinct = new Map(facts.map(({ kind, text }) => [text, kind]));
  return (
    <>
      {corrections.length > 0 ? <Sentences items={corrections} /> : <p>Nothing needed correcting.</p>}
      {facts.length > 0 && (
        <ul className="facts" aria-label="Facts kept">
          {[...distinct].map(([text, kind]) => (
            <li key={text}>
              <Icon name="check" /> <span className="muted">{kind}</span> <code>{text}</code>
            </li>
          ))}
          {moreFacts > 0 && <li>and {count(moreFacts)} more</li>}
        </ul>
      )}
    </>
  );
}

function SessionSteps({ change }: { change: SessionDetail }): ReactElement {
  const list = (items: string[]): ReactElement =>
    items.length > 0 ? <Sentences items={items} /> : <p className="muted">Nothing.</p>;
  return (
    <>
      <Step icon="graph" title="Context">
        <Lines lines={change.figures} />
      </Step>
      <Step icon="pinned" title="Kept">
        {list(change.kept)}
      </Step>
      <Step icon="archive" title="Left behind">
        {list(change.leftBehind)}
      </Step>
    </>
  );
}

function Step(props: { icon: string; title: string; action?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <li>
      <span className="marker">
        <Icon name={props.icon} />
      </span>
      <header>
        <h2>{props.title}</h2>
        {props.action}
      </header>
      {props.children}
    </li>
  );
}

function LongText({ text }: { text: string }): ReactElement {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a long text scrolls, and the keyboard has to be able to scroll it.
  return <pre tabIndex={0}>{text}</pre>;
}
