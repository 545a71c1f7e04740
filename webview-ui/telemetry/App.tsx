import { type ReactElement, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { HostMessage, Overview } from '../../src/extension/telemetry/protocol';
import { plural } from '../../src/text/numbers';
import { Button, IconButton } from '../common/Button';
import { Icon } from '../common/Icon';
import { AllProjects } from './AllProjects';
import { Dashboard } from './Dashboard';
import { Detail } from './Detail';
import { host } from './host';
import { PriceNotices, Warnings } from './Notices';
import { useScope } from './use-scope';

const SCOPES = [
  ['project', 'This Project'],
  ['all', 'All Projects'],
] as const;

export function App(): ReactElement {
  const [state, setState] = useState<HostMessage>({});
  const { overview, detail, usage } = state;
  const { scope, query, setQuery } = useScope(state);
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
        <header className="page-header">
          <h1>Telemetry</h1>
          <div className="scopes">
            {SCOPES.map(([name, label]) => (
              <Button key={name} aria-pressed={scope === name} onClick={() => setState({ ...state, scope: name })}>
                {label}
              </Button>
            ))}
          </div>
          {scope === 'project' && <Actions isEmpty={overview?.isEmpty !== false} />}
          <p className="muted about" role="status">
            {scope === 'all' ? <UsageStatus {...state} /> : <LogStatus overview={overview} />}
          </p>
        </header>
        {scope === 'all' && usage && <AllProjects usage={usage} query={query} onQuery={setQuery} />}
        {scope === 'project' && overview && (
          <>
            <Notices overview={overview} />
            {overview.isEmpty ? <Empty /> : <Dashboard overview={overview} state={state} />}
          </>
        )}
      </div>
    </main>
  );
}

function LogStatus({ overview }: { overview: Overview | undefined }): ReactNode {
  if (!overview || overview.isPartial) return <Busy text="Reading the log…" />;
  return `This project. Kept on this machine for ${plural(overview.retentionDays, 'day')}. “~” marks an estimate.`;
}

function UsageStatus({ usage, usageProgress = 0 }: HostMessage): ReactNode {
  return (
    usage?.notice ?? <Busy text={`Reading your agents’ transcripts: ${usageProgress}%. Nothing leaves this machine.`} />
  );
}

function Busy({ text }: { text: string }): ReactElement {
  return (
    <>
      <Icon name="loading" spin /> {text}
    </>
  );
}

function Actions({ isEmpty }: { isEmpty: boolean }): ReactElement {
  return (
    <div className="actions">
      <Button icon="export" disabled={isEmpty} onClick={() => host.post({ type: 'export', format: 'json' })}>
        Export JSON
      </Button>
      <Button icon="export" disabled={isEmpty} onClick={() => host.post({ type: 'export', format: 'csv' })}>
        Export CSV
      </Button>
      <IconButton icon="trash" label="Clear telemetry" onClick={() => host.post({ type: 'clear' })} />
      <IconButton icon="gear" label="Telemetry settings" onClick={() => host.post({ type: 'openSettings' })} />
    </div>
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
      <PriceNotices models={overview.unpricedModels} />
      <Warnings warnings={overview.warnings} />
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
