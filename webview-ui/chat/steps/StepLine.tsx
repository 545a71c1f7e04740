// How each kind of step reads.
import type { ReactElement } from 'react';
import type { StepOf } from '../../../src/agents/steps';
import type { StepRow } from '../../../src/extension/chat/steps/rows';
import { count, plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Note } from '../parts/Note';
import { CodeBlock } from '../text/CodeBlock';
import { Diff, lineCounts } from '../text/Diff';
import { LongText } from '../text/LongText';
import { Markdown } from '../text/Markdown';
import { Line } from './Line';

type Props = Extract<StepRow, { step: unknown }> & { isRunning: boolean };

const SENDERS = { user: 'You', hook: 'A hook' };
/** A command of up to this length is whole on its line, even in a narrow view. */
const SHORT_COMMAND = 20;

/** The line is cut at its end, where the file's name is. */
const shortened = (path: string): string => path.replace(/^(?:[^/]*\/){2,}(?=[^/]+\/[^/]+$)/, '…/');

const openFile = ({ path, checkout }: StepOf<'read' | 'edit'>): void => post({ type: 'openFile', path, checkout });

export function StepLine({ step, links, savedOutput, isRunning }: Props): ReactElement | null {
  switch (step.kind) {
    case 'message':
      if (step.from === 'agent') return <Markdown text={step.text} links={links} />;
      return (
        <Line icon="comment" title={`${SENDERS[step.from]}: ${step.text}`}>
          {() => <LongText text={step.text} lines={12} />}
        </Line>
      );
    case 'reasoning':
      return (
        <Line icon="lightbulb" title="Reasoning">
          {() => <Markdown text={step.text} />}
        </Line>
      );
    case 'command':
      return <Command step={step} savedOutput={savedOutput} isRunning={isRunning} />;
    case 'read':
      return <Line icon="eye" title={`Read ${shortened(step.path)}`} onOpen={() => openFile(step)} />;
    case 'edit': {
      const result = step.hasFailed ? 'failed' : lineCounts(step.diff);
      return (
        <Line icon="edit" title={shortened(step.path)} result={result} isBad={step.hasFailed} isRunning={isRunning}>
          {() => (
            <>
              <Diff diff={step.diff} />
              <Button kind="link" className="show-more" onClick={() => openFile(step)}>
                Open file
              </Button>
            </>
          )}
        </Line>
      );
    }
    case 'tool':
      return (
        <Line
          icon="tools"
          title={step.name}
          result={step.hasFailed && 'failed'}
          isBad={step.hasFailed}
          isRunning={isRunning}
        >
          {() => (
            <>
              {step.input && <CodeBlock code={step.input} copyLabel="Copy the input" />}
              {step.output && <CodeBlock code={step.output} copyLabel="Copy the output" />}
            </>
          )}
        </Line>
      );
    case 'approval':
      return (
        <Line icon="shield" title={step.what} result={step.decision ?? false} isBad>
          {() => (
            <>
              <CodeBlock code={step.what} copyLabel="Copy what it asked" />
              {step.reason && <LongText text={step.reason} lines={6} />}
            </>
          )}
        </Line>
      );
    case 'question':
      return (
        <Line icon="question" title={step.answer ? `${step.question} ${step.answer}` : step.question}>
          {() => <LongText text={`${step.question}\n${step.answer ?? 'Not answered.'}`} lines={12} />}
        </Line>
      );
    case 'plan': {
      const result = step.isApproved !== null && (step.isApproved ? 'approved' : 'not approved');
      return (
        <Line icon="checklist" title="Plan" result={result}>
          {() => <Markdown text={step.text} />}
        </Line>
      );
    }
    case 'rollover':
      return (
        <Note icon="fold">
          Rolled over{step.tokensBefore !== null && ` at ${count(step.tokensBefore)} tokens`}: dropped{' '}
          {plural(step.dropped, 'old result')} and the reasoning
        </Note>
      );
    case 'compaction':
      return (
        <Note icon="fold">
          Compacted its context{step.tokensBefore !== null && ` of ${count(step.tokensBefore)} tokens`}
        </Note>
      );
    default:
      return null;
  }
}

function Command({
  step,
  savedOutput,
  isRunning,
}: Omit<Props, 'id' | 'step'> & { step: StepOf<'command'> }): ReactElement {
  const { command, exitCode, output, isBackground } = step;
  const result = exitCode === null ? isBackground && 'background' : `exit ${exitCode}`;
  return (
    <Line icon="terminal" title={command} isCode result={result} isBad={Boolean(exitCode)} isRunning={isRunning}>
      {() => (
        <>
          {command.length > SHORT_COMMAND && <CodeBlock code={command} copyLabel="Copy the command" />}
          {output ? (
            <CodeBlock code={output} copyLabel="Copy the output" />
          ) : (
            <p className="muted">{isRunning ? 'Its output shows when it has ended.' : 'No output.'}</p>
          )}
          {savedOutput && (
            <Note icon="fold">
              The agent got this output shortened.{' '}
              <Button kind="link" onClick={() => post({ type: 'openOutput', id: savedOutput })}>
                Open the original
              </Button>
            </Note>
          )}
        </>
      )}
    </Line>
  );
}
