import { memo, type ReactElement, useState } from 'react';
import type { StepRow } from '../../../src/extension/chat/steps/rows';
import { plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';
import { LongText } from '../text/LongText';
import { Markdown } from '../text/Markdown';
import { Line } from './Line';
import { StepLine } from './StepLine';
import { useSteps } from './use-steps';

export const PAGE = 50;

interface Place {
  cardId: string;
  /** In a turn that is over, a step whose end was never recorded is not running. */
  isLive: boolean;
}

interface StepListProps extends Place {
  rows: StepRow[];
  earlier: number;
  onMore(): void;
}

export function StepList({ rows, earlier, onMore, ...place }: StepListProps): ReactElement | null {
  if (rows.length + earlier === 0) return null;
  return (
    <ul className="steps" aria-label="Steps">
      {earlier > 0 && (
        <li>
          <Button kind="link" className="show-more" onClick={onMore}>
            {plural(earlier, 'earlier step')}
          </Button>
        </li>
      )}
      {rows.map((row) => (
        <Row key={row.id} row={row} {...place} />
      ))}
    </ul>
  );
}

const Row = memo(function Row({ row, ...place }: Place & { row: StepRow }): ReactElement {
  return <li className="step stack">{contentOf(row, place)}</li>;
});

function contentOf(row: StepRow, place: Place): ReactElement {
  const inner = (): ReactElement => <InnerList parent={row.id} {...place} />;
  if ('reads' in row) {
    return (
      <Line icon="eye" title={`Read ${row.reads}`}>
        {inner}
      </Line>
    );
  }
  const { step } = row;
  const isRunning = place.isLive && step.endedAt === null;
  if (step.kind !== 'subagent') return <StepLine {...row} isRunning={isRunning} />;
  return (
    <Line icon="hubot" title={`Subagent: ${step.task}`} isRunning={isRunning}>
      {() => (
        <>
          <LongText text={step.task} lines={4} />
          {inner()}
          {step.report && <Markdown text={step.report} />}
        </>
      )}
    </Line>
  );
}

function InnerList({ parent, ...place }: Place & { parent: string }): ReactElement {
  const [count, setCount] = useState(PAGE);
  const { rows, earlier } = useSteps(place.cardId, parent, count);
  return <StepList rows={rows} earlier={earlier} onMore={() => setCount(count + PAGE)} {...place} />;
}
