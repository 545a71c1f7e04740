import { type ReactElement, useState } from 'react';
import type { PanelState, ReplayLine, ReplayState } from '../../src/extension/telemetry/protocol';
import { count } from '../../src/text/numbers';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { host } from './host';
import { Lines } from './Lines';

type NormalizerName = PanelState['normalizers'][number];

const TURN_COUNTS = [10, 50, 200];
const ICONS: Record<ReplayLine['outcome'], string> = {
  different: 'diff-modified',
  same: 'check',
  skipped: 'circle-slash',
};

export function Replay({ state, normalizers }: { state: ReplayState; normalizers: NormalizerName[] }): ReactElement {
  const [normalizer, setNormalizer] = useState<NormalizerName | null>(null);
  const [last, setLast] = useState(10);
  const isRunning = state.status === 'running';
  return (
    <>
      <p className="muted">
        Runs recorded prompts, with the memory that they had, through a normalizer, and saved outputs through the
        current compressor. No agent is started and the session does not change.
      </p>
      <div className="filters">
        <select
          aria-label="Normalizer"
          value={normalizer ?? ''}
          onChange={({ target }) => setNormalizer(normalizers.find((name) => name === target.value) ?? null)}
        >
          <option value="">Current normalizer</option>
          {normalizers.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <select aria-label="Turns to replay" value={last} onChange={({ target }) => setLast(Number(target.value))}>
          {TURN_COUNTS.map((turns) => (
            <option key={turns} value={turns}>
              Last {turns} turns
            </option>
          ))}
        </select>
        <Button
          kind={isRunning ? 'secondary' : 'primary'}
          icon={isRunning ? 'debug-stop' : 'play'}
          onClick={() => host.post(isRunning ? { type: 'cancelReplay' } : { type: 'replay', normalizer, last })}
        >
          {isRunning ? 'Cancel' : 'Replay'}
        </Button>
        {isRunning && (
          <progress aria-label="Replay" max={state.total || 1} value={state.total ? state.done : undefined} />
        )}
        {isRunning && state.total > 0 && (
          <span className="muted">
            {count(state.done)} of {count(state.total)}
          </span>
        )}
      </div>
      <div role="status">
        {state.status === 'failed' && (
          <p className="notice">
            <Icon name="error" /> <span>{state.problem}</span>
          </p>
        )}
        {state.status === 'finished' && <Lines lines={state.summary} />}
      </div>
      {state.status === 'finished' && (
        <ul className="records">
          {state.lines.map((line) => (
            <Result key={line.id} line={line} />
          ))}
          {state.moreLines > 0 && <li className="muted">and {count(state.moreLines)} more</li>}
        </ul>
      )}
    </>
  );
}

function Result({ line: { id, kind, subject, outcome, change, textsDiffer } }: { line: ReplayLine }): ReactElement {
  return (
    <li>
      <Icon name={ICONS[outcome]} />
      <div>
        {kind === 'output' ? <code title={subject}>{subject}</code> : <p className="subject">{subject}</p>}
        <p className="muted">
          {outcome} · {change}
          {outcome === 'different' && !textsDiffer && ' · the text is the same'}
        </p>
      </div>
      {textsDiffer && (
        <Button
          icon="diff"
          aria-label={`Compare recorded and replayed: ${subject}`}
          onClick={() => host.post({ type: 'diffReplay', id })}
        >
          Compare
        </Button>
      )}
    </li>
  );
}
