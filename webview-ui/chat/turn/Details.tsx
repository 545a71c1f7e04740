// The last line of a card: its route and its receipt, each with one fold.
import { type ReactElement, useState } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { Decision } from '../../../src/routing/decision';
import { clip } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { FileChips } from '../parts/FileChips';
import { type Fold, Folds } from '../parts/Folds';
import { Note } from '../parts/Note';
import { Rows } from '../parts/Rows';
import { CodeBlock } from '../text/CodeBlock';
import { LongText } from '../text/LongText';
import { LeftOut } from './ChangedFiles';
import { ROUTES } from './wording';

interface Props {
  card: TurnCard;
  decision: Decision;
}

const REASON_LENGTH = 600;

export function Details({ card, decision }: Props): ReactElement {
  const { route, spec } = decision;
  const word = card.source === 'hook' || card.source === 'terminal' ? 'Direct' : ROUTES[route].word;
  const isAsTyped = route === 'passthrough' || (route === 'act' && !decision.brief && !card.clarification);
  const folds: Fold[] = [
    {
      id: 'route',
      label: `Route: ${word}`,
      face: <span className={isAsTyped ? 'route' : 'route notable'}>{word}</span>,
      content: () => <Spec card={card} decision={decision} />,
    },
  ];
  if (card.receipt.length > 0) folds.push({ id: 'receipt', label: 'Receipt', content: () => <Receipt card={card} /> });
  return (
    <>
      {spec.risk === 'high' && (
        <p className="line note warning">
          <Icon name="warning" />
          High risk. {clip(spec.reason, REASON_LENGTH)}
        </p>
      )}
      {!isAsTyped && spec.risk !== 'high' && (
        <Note icon={ROUTES[route].icon}>{clip(decision.reason, REASON_LENGTH)}</Note>
      )}
      <Folds folds={folds} gist={costOf(card)} />
    </>
  );
}

/** Only the agent's cost fits beside the folds. */
function costOf({ receipt }: TurnCard): string | undefined {
  const parts = receipt.find(({ label }) => label === 'Agent')?.value.split(' · ');
  return parts?.find((part) => part.includes('$'));
}

function Spec({ card, decision }: Props): ReactElement {
  const { reason, spec, facts, forward, normalizer, smallModel } = decision;
  const [showsJson, setShowsJson] = useState(false);
  const rows = [
    { label: 'Intent', value: spec.intent },
    { label: 'Scope', value: spec.scope },
    { label: 'Risk', value: spec.risk },
    { label: 'Context', value: spec.context_policy },
    { label: 'Needs history', value: spec.needs_history ? 'yes' : 'no' },
    { label: 'Constraints', value: spec.constraints.join('\n') },
    { label: 'Exact terms', value: facts.map(({ text }) => text).join('\n') },
    { label: 'Memory line', value: spec.memory_record },
    { label: 'Decided by', value: smallModel?.model ?? (normalizer === 'heuristic' ? 'Offline rules' : '') },
  ];
  const message = [forward, ...card.attachments.map(({ text }) => text), card.context].filter(Boolean).join('\n\n');
  return (
    <>
      <p>{clip(reason, REASON_LENGTH)}</p>
      {spec.target_files.length > 0 && <FileChips label="Target files" paths={spec.target_files} />}
      <Rows rows={rows.filter(({ value }) => value !== '')} />
      {forward !== null && (
        <figure>
          <figcaption className="muted">{card.startedAt === null ? 'For the agent' : 'Sent to the agent'}</figcaption>
          <LongText text={message} lines={4} />
        </figure>
      )}
      <p>
        <Button kind="link" aria-expanded={showsJson} onClick={() => setShowsJson(!showsJson)}>
          ExecutionSpec as JSON
        </Button>
      </p>
      {showsJson && <CodeBlock code={JSON.stringify(spec, null, 2)} copyLabel="Copy JSON" />}
    </>
  );
}

function Receipt({ card }: { card: TurnCard }): ReactElement {
  return (
    <>
      <Rows rows={card.receipt} />
      {card.changes?.isLeftOutUsual && <LeftOut card={card} />}
      <p>
        <Button kind="link" onClick={() => post({ type: 'action', action: 'showTelemetry', cardId: card.id })}>
          Open in Telemetry
        </Button>
      </p>
    </>
  );
}
