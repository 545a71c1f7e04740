import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { Decision, Fact } from '../../../src/routing/decision';
import { clip } from '../../../src/text/clip';
import { plural } from '../../../src/text/numbers';
import { Icon } from '../../common/Icon';
import { post } from '../host';
import { CappedList } from '../parts/CappedList';
import { Chip } from '../parts/Chip';
import { type Fold, Folds } from '../parts/Folds';
import { Rows } from '../parts/Rows';
import { CodeBlock } from '../text/CodeBlock';
import { CopyButton } from '../text/CopyButton';
import { splitPath } from '../text/format';
import { LongText } from '../text/LongText';
import { WordDiff } from '../text/WordDiff';
import { ROUTES } from './wording';

interface Props {
  card: TurnCard;
  decision: Decision;
}

export function DecisionSummary({ card, decision, showsRewrite }: Props & { showsRewrite: boolean }): ReactElement {
  const { route, reason, corrections, spec } = decision;
  return (
    <div className="decision">
      <div className="decision-head">
        <h2 className={`route ${route}`}>
          <Icon name={ROUTES[route].icon} />
          {ROUTES[route].word}
        </h2>
        <span className="muted">{spec.scope} scope</span>
        <span className={`risk ${spec.risk}`}>
          {spec.risk === 'high' && <Icon name="warning" />}
          {spec.risk} risk
        </span>
      </div>
      <p className="reason">{clip(reason, 600)}</p>
      {corrections.length > 0 && (
        <CappedList label="Corrections" items={corrections} first={2}>
          {(correction) => (
            <p className="line note warning">
              <Icon name="shield" />
              {clip(correction, 400)}
            </p>
          )}
        </CappedList>
      )}
      {spec.target_files.length > 0 && (
        <CappedList className="chips" label="Target files" items={spec.target_files} first={5}>
          {(path) => (
            <Chip
              icon="file"
              label={splitPath(path).name}
              tooltip={path}
              onOpen={() => post({ type: 'openFile', path })}
            />
          )}
        </CappedList>
      )}
      <Folds folds={foldsOf({ card, decision })} suggested={showsRewrite ? 'rewrite' : null} />
    </div>
  );
}

function foldsOf({ card, decision }: Props): Fold[] {
  const { forward, facts, spec } = decision;
  const folds: Fold[] = [];
  if (forward !== null && forward !== card.prompt) {
    const content = (): ReactElement => (
      <div className="rewrite">
        <WordDiff before={card.prompt} after={forward} />
        <div className="hover-tools">
          <CopyButton text={forward} label="Copy the rewrite" />
        </div>
      </div>
    );
    folds.push({ id: 'rewrite', label: 'Rewrite', content });
  }
  if (forward !== null && facts.length > 0) {
    const label = `${plural(facts.length, 'fact')} kept`;
    folds.push({ id: 'facts', label, content: () => <Facts facts={facts} /> });
  }
  return [
    ...folds,
    { id: 'spec', label: 'Spec', content: () => <Spec card={card} decision={decision} /> },
    {
      id: 'json',
      label: 'JSON',
      content: () => <CodeBlock code={JSON.stringify(spec, null, 2)} copyLabel="Copy JSON" />,
    },
  ];
}

function Facts({ facts }: { facts: Fact[] }): ReactElement {
  return (
    <CappedList items={facts} first={12}>
      {({ kind, text }) => (
        <p className="line success">
          <Icon name="check" />
          <span className="grow">{clip(text, 200)}</span>
          <span className="muted kind">{kind}</span>
        </p>
      )}
    </CappedList>
  );
}

function Spec({ card, decision: { spec, normalizer, smallModel } }: Props): ReactElement {
  const rows = [
    { label: 'Intent', value: spec.intent },
    { label: 'Context', value: spec.context_policy },
    { label: 'Needs history', value: spec.needs_history ? 'yes' : 'no' },
    { label: 'Target files', value: spec.target_files.join('\n') },
    { label: 'Constraints', value: spec.constraints.join('\n') },
    { label: 'Memory line', value: spec.memory_record },
    { label: 'Decided by', value: smallModel ? `${normalizer} (${smallModel.model})` : normalizer },
  ];
  return (
    <>
      <Rows rows={rows.filter(({ value }) => value !== '')} />
      {card.context && (
        <div>
          <p className="muted">Sent beside the task</p>
          <LongText text={card.context} lines={4} />
        </div>
      )}
    </>
  );
}
