import type { ReactElement } from 'react';
import type { UsageView } from '../../src/extension/telemetry/protocol';
import type { DearLine } from '../../src/telemetry/usage/wording';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { host } from './host';

interface Props {
  usage: UsageView;
  onSession(id: string): void;
}

export function WhereItWent({ usage, onSession }: Props): ReactElement {
  const { shares, rollover, dearestSessions, dearestSteps } = usage;
  return (
    <div className="first-screen">
      <section className="card" aria-label="Where it went">
        <header>
          <h2>Where it went</h2>
          <p className="muted note">Estimated shares of the {shares.unit}</p>
        </header>
        <ul className="shares">
          {shares.lines.map(({ label, meaning, percent, amount }) => (
            <li key={label}>
              <p>
                {label} <span className="muted note">{meaning}</span>
              </p>
              <p className="amount">
                <span className="muted">{amount}</span> <b>{percent.toFixed(1)}%</b>
              </p>
              <span className="share" style={{ width: `${percent}%` }} />
            </li>
          ))}
        </ul>
      </section>
      <section className="card rollover" aria-label="Automatic rollover">
        <p>{rollover.sentence}</p>
        <p className="muted note">
          A long thread goes on with its dialogue, and without old tool output. This works for prompts that you send
          through PromptPilot.
        </p>
        {rollover.isOn ? (
          <p role="status">
            <Icon name="check" /> Automatic rollover is on.
          </p>
        ) : (
          <Button onClick={() => host.post({ type: 'switchRolloverOn' })}>Turn on automatic rollover</Button>
        )}
      </section>
      <Dearest title="Dearest sessions" lines={dearestSessions} onSession={onSession} />
      <Dearest title="Dearest steps" lines={dearestSteps} onSession={onSession} />
    </div>
  );
}

function Dearest({
  title,
  lines,
  onSession,
}: { title: string; lines: DearLine[] } & Pick<Props, 'onSession'>): ReactElement | null {
  if (lines.length === 0) return null;
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
      </header>
      <dl className="statement">
        {lines.map(({ name, detail, amount, session }, place) => (
          <div key={place}>
            <dt>
              <Button kind="link" title="Show only its session" onClick={() => onSession(session)}>
                {name}
              </Button>
              <span className="muted">{detail}</span>
            </dt>
            <dd className="amount">{amount}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
