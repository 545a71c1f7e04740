import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { HostMessage, Overview } from '../../src/extension/telemetry/protocol';
import { Button, IconButton } from '../common/Button';
import { Icon } from '../common/Icon';
import { Dashboard } from './Dashboard';
import { Detail } from './Detail';
import { host } from './host';

export function App(): ReactElement {
  const [state, setState] = useState<HostMessage>({});
  const { overview, detail } = state;
  const place = useRef<{ focused: Element | null; scrollY: number } | null>(null);

  useEffect(() => {
    const stopListening = host.listen((changes) => {
      if (changes.detail) place.current ??= { focused: document.activeElement, scrollY: window.scrollY };
      setState((current) => ({ ...current, ...changes }));
    });
    host.post({ type: 'ready' });
    return stopListening;
  }, []);

  // Coming back from a turn leads to the row that opened it.
  useLayoutEffect(() => {
    if (detail || !place.current) return;
    const { focused, scrollY } = place.current;
    place.current = null;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    window.scrollTo(0, scrollY);
  }, [detail]);

  return (
    <main className="telemetry">
      {detail && <Detail key={detail.id} detail={detail} onBack={() => setState({ ...state, detail: undefined })} />}
      <div hidden={detail !== undefined}>
        <Header overview={overview} />
        {overview && <Notices overview={overview} />}
        {overview?.isEmpty === true && <Empty />}
        {overview?.isEmpty === false && <Dashboard overview={overview} state={state} />}
      </div>
    </main>
  );
}

function Header({ overview }: { overview: Overview | undefined }): ReactElement {
  const nothing = overview?.isEmpty !== false;
  const days = overview?.retentionDays === 1 ? '1 day' : `${overview?.retentionDays} days`;
  return (
    <header className="page-header">
      <div>
        <h1>Telemetry</h1>
        <p className="muted" role="status">
          {overview && !overview.isPartial ? (
            `This project. Kept on this machine for ${days}. “~” marks an estimate.`
          ) : (
            <>
              <Icon name="loading" spin /> Reading the log…
            </>
          )}
        </p>
      </div>
      <div className="actions">
        <Button icon="export" disabled={nothing} onClick={() => host.post({ type: 'export', format: 'json' })}>
          Export JSON
        </Button>
        <Button icon="export" disabled={nothing} onClick={() => host.post({ type: 'export', format: 'csv' })}>
          Export CSV
        </Button>
        <IconButton icon="trash" label="Clear telemetry" onClick={() => host.post({ type: 'clear' })} />
        <IconButton icon="gear" label="Telemetry settings" onClick={() => host.post({ type: 'openSettings' })} />
      </div>
    </header>
  );
}

function Notices({ overview }: { overview: Overview }): ReactElement {
  return (
    <>
      {!overview.isRecording && (
        <p className="notice">
          <Icon name="debug-pause" />
          <span>
            Telemetry is off, so nothing new is recorded.{' '}
            <Button kind="link" onClick={() => host.post({ type: 'openSettings' })}>
              Open settings
            </Button>
          </span>
        </p>
      )}
      {overview.unpricedModels.map((model) => (
        <p className="notice calm" key={model}>
          <Icon name="info" />
          <span>
            No price is known for <code>{model}</code>, so its cost is left out.{' '}
            <Button
              kind="link"
              aria-label={`Enter the price of ${model}`}
              onClick={() => host.post({ type: 'enterPrice', model })}
            >
              Enter price
            </Button>
          </span>
        </p>
      ))}
      {overview.warnings.map((warning) => (
        <p className="notice" key={warning}>
          <Icon name="warning" /> <span>{warning}</span>
        </p>
      ))}
    </>
  );
}

const WHAT_WILL_APPEAR = {
  'credit-card': 'What today, this week and this session cost, by agent and model',
  graph: 'How the agent’s context grew, and where it was rolled over or compacted',
  shield: 'What your constraints stopped',
  law: 'What PromptPilot saved, and what it added',
};

function Empty(): ReactElement {
  return (
    <section className="empty">
      <h2>Nothing recorded yet</h2>
      <p>
        Send a prompt from the PromptPilot sidebar or with <code>prpt</code>, and this page will show:
      </p>
      <ul>
        {Object.entries(WHAT_WILL_APPEAR).map(([icon, text]) => (
          <li key={icon}>
            <Icon name={icon} /> {text}
          </li>
        ))}
      </ul>
    </section>
  );
}
