// What the agent did: the latest steps while it works, and afterwards one line that opens them.
import { type ReactElement, useState } from 'react';
import type { Task } from '../../../src/agents/steps';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { StepRow } from '../../../src/extension/chat/steps/rows';
import { clip, oneLine } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { CappedList } from '../parts/CappedList';
import { Markdown } from '../text/Markdown';
import { isWorking } from '../turn/wording';
import { PAGE, StepList } from './StepList';
import { useSteps } from './use-steps';

const LIVE_ROWS = 8;
const SHOWN_LENGTH = 600;

export function Work({ card }: { card: TurnCard }): ReactElement | null {
  // Null until the user unfolds something, so that only a turn which nobody looked into folds when it ends.
  const [asked, setAsked] = useState<number | null>(null);
  const isLive = isWorking(card);
  const count = asked || (isLive ? LIVE_ROWS : 0);
  const { summary, tasks, rows, earlier } = useSteps(card.id, null, count);
  const list = (shown: StepRow[]): ReactElement => (
    <>
      <Tasks tasks={tasks} />
      <StepList cardId={card.id} rows={shown} earlier={earlier} isLive={isLive} onMore={() => setAsked(count + PAGE)} />
    </>
  );
  if (isLive) {
    return (
      <div className="stack" onClickCapture={() => setAsked(count)}>
        {list(card.request ? rows.filter((row) => !isAsking(row)) : rows)}
        <Ahead card={card} rows={rows} />
      </div>
    );
  }
  if (summary === null) return null;
  const replies = [...card.earlierReplies, card.lastMessage];
  return (
    <div className="stack">
      <div className="fold-row">
        <Button
          kind="quiet"
          icon={count > 0 ? 'chevron-down' : 'chevron-right'}
          aria-expanded={count > 0}
          onClick={() => setAsked(count > 0 ? null : PAGE)}
        >
          {summary}
        </Button>
      </div>
      {count > 0 &&
        list(rows.filter((row) => !replies.some((reply) => reply && reply.trim() === messageIn(row).trim())))}
    </div>
  );
}

/** The card's request shows it. */
function isAsking(row: StepRow): boolean {
  return 'step' in row && row.step.endedAt === null && ['question', 'plan'].includes(row.step.kind);
}

function messageIn(row: StepRow): string {
  return 'step' in row && row.step.kind === 'message' && row.step.from === 'agent' ? row.step.text : '';
}

/** What the agent's channel tells before its transcript has it. */
function Ahead({ card, rows }: { card: TurnCard; rows: StepRow[] }): ReactElement {
  const { text = '', doing = null } = card.activity ?? {};
  const isTextNew = text !== '' && !rows.some((row) => messageIn(row).includes(text.trim()));
  const isCallNew = card.phase !== 'waiting' && !rows.some((row) => 'step' in row && row.step.endedAt === null);
  return (
    <>
      {isTextNew && <Markdown text={text} />}
      {isCallNew && doing && (
        <p className="line note doing" title={clip(doing, SHOWN_LENGTH)}>
          <Icon name="tools" />
          <code className="clipped">{oneLine(doing, SHOWN_LENGTH)}</code>
        </p>
      )}
    </>
  );
}

const TASK_LOOKS = {
  done: { icon: 'pass', label: 'Done' },
  'in-progress': { icon: 'arrow-circle-right', label: 'In progress' },
  pending: { icon: 'circle-large-outline', label: 'To do' },
};

function Tasks({ tasks }: { tasks: Task[] }): ReactElement | null {
  if (tasks.length === 0) return null;
  return (
    <CappedList className="tasks" label="The agent's tasks" items={tasks} first={12}>
      {({ id, text, status }) => {
        const { icon, label } = TASK_LOOKS[status === 'done' || status === 'in-progress' ? status : 'pending'];
        return (
          <span className={status === 'done' ? 'line muted' : 'line'}>
            <Icon name={icon} />
            <span className="visually-hidden">{label}: </span>
            {clip(text ?? `Task ${id}`, SHOWN_LENGTH)}
          </span>
        );
      }}
    </CappedList>
  );
}
