// Whether a turn's work was checked, and the editor's new errors in its files.
import type { ReactElement } from 'react';
import type { CheckRun } from '../../../src/checks/record';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { EditorErrors } from '../../../src/extension/chat/checks/messages';
import { oneLine } from '../../../src/text/clip';
import { someOf } from '../../../src/text/lists';
import { plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';
import { Folds } from '../parts/Folds';
import { Note } from '../parts/Note';
import { CodeBlock } from '../text/CodeBlock';
import { ask, checksView } from './state';

const RAN = { 'by-name': 'was run', suite: 'was not run by name, but the whole suite was', no: 'was not seen to run' };
const ICONS = { passed: 'pass', failed: 'error', unknown: 'question' };

export function Verdict({ card, isLatest }: { card: TurnCard; isLatest: boolean }): ReactElement | null {
  if (!card.checks || card.checks.state === 'none' || card.phase !== 'finished') return null;
  const { runs } = card.checks;
  const { checkRetries = 0 } = card;
  const failed = runs.filter(({ status }) => status === 'failed');
  const failure = {
    id: 'failure',
    label: 'Show the failure',
    content: () =>
      failed.map(({ command, detail, output }) => (
        <CodeBlock key={command} code={`${output.trim()}\n${detail}`.trim()} copyLabel="Copy the failure" />
      )),
  };
  return (
    <>
      {runs.map((run) => (
        <Note key={run.command} icon={ICONS[run.status]}>
          {run.command && <code>{oneLine(run.command, 200)}</code>} {outcomeOf(run)}
        </Note>
      ))}
      {card.checks.named?.map(({ test, ran }) => (
        <Note key={test} icon={ran === 'no' ? 'question' : 'beaker'}>
          The brief's <code>{test}</code> {RAN[ran]}
        </Note>
      ))}
      {checkRetries > 0 && (
        <Note icon="reply">A failure was sent back {checkRetries === 1 ? 'once' : `${checkRetries} times`}.</Note>
      )}
      <Folds folds={failed.length > 0 ? [failure] : []} />
      {isLatest && <NextSteps card={card} hasFailed={failed.length > 0} />}
    </>
  );
}

function outcomeOf({ status, detail, isPartial, failedBefore }: CheckRun): string {
  if (status === 'unknown') return detail;
  if (status === 'passed') return isPartial ? 'passed, on selected tests only' : 'passed';
  return failedBefore ? 'fails, as it did before this turn' : 'failed';
}

function NextSteps({ card, hasFailed }: { card: TurnCard; hasFailed: boolean }): ReactElement {
  const { offered, running, errors } = checksView.use();
  const cardId = card.id;
  const newErrors = errors?.cardId === cardId ? errors : null;
  return (
    <>
      {running === cardId && <Note icon="beaker">Running the checks…</Note>}
      {running !== cardId && card.checks?.state === 'unchecked' && offered.length > 0 && (
        <Note icon="beaker">
          Check with {offered.join(', ')}?{' '}
          <Button kind="link" onClick={() => ask({ kind: 'runNow', cardId, commands: offered })}>
            Run now
          </Button>
          {' · '}
          <Button kind="link" onClick={() => ask({ kind: 'add', cardId, commands: offered })}>
            After every turn
          </Button>
          {' · '}
          <Button kind="link" onClick={() => ask({ kind: 'add', commands: [] })}>
            No
          </Button>
        </Note>
      )}
      {newErrors && <NewErrors {...newErrors} />}
      {(hasFailed || Boolean(newErrors?.errors.length)) && !card.nextId && (
        <div className="actions">
          <Button onClick={() => ask({ kind: 'sendBack', cardId })}>Send back to the agent</Button>
        </div>
      )}
    </>
  );
}

function NewErrors({ errors, notAnalysed }: EditorErrors): ReactElement {
  const list = {
    id: 'errors',
    label: `${plural(errors.length, 'new error')} in the editor`,
    content: () => (
      <ul className="bullets">
        {errors.map((error, index) => (
          <li key={index}>{error}</li>
        ))}
      </ul>
    ),
  };
  return (
    <>
      <Folds folds={errors.length > 0 ? [list] : []} />
      {notAnalysed.length > 0 && <Note icon="eye-closed">The editor has not analysed {someOf(notAnalysed, 2)}.</Note>}
    </>
  );
}
