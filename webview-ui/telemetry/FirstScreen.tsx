import type { ReactElement } from 'react';
import type { Overview } from '../../src/extension/telemetry/protocol';
import type { LimitLine, Statement } from '../../src/telemetry/report/overview-wording';
import { count } from '../../src/text/numbers';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { host } from './host';
import { ContextChart } from './TurnCharts';

const NEARLY_USED_PERCENT = 85;

export function FirstScreen({ overview }: { overview: Overview }): ReactElement {
  return (
    <div className="first-screen">
      <div className="cards costs">
        {overview.costs.map((statement) => (
          <StatementCard key={statement.title} statement={statement} />
        ))}
      </div>
      <Limits limits={overview.limits} />
      <ContextChart bars={overview.bars} summary={overview.context} />
      <div className="cards">
        <Constraints overview={overview} />
        <StatementCard statement={overview.account} />
      </div>
    </div>
  );
}

function StatementCard({ statement: { title, headline, note, rows } }: { statement: Statement }): ReactElement {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p className="headline">{headline}</p>
      </header>
      <p className="muted note">{note}</p>
      <dl className="statement">
        {rows.map(({ label, detail, amount }) => (
          <div key={label}>
            <dt>
              {label} <span className="muted">{detail}</span>
            </dt>
            <dd className="amount">{amount}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Limits({ limits }: { limits: LimitLine[] }): ReactElement | null {
  if (limits.length === 0) return null;
  return (
    <section className="card limits" aria-label="Plan limits">
      {limits.map((limit) => (
        <Limit key={limit.label} limit={limit} />
      ))}
    </section>
  );
}

function Limit({ limit: { label, usedPercent, detail } }: { limit: LimitLine }): ReactElement {
  return (
    <div>
      <p>
        {label}: <span className="figure">{usedPercent}% used</span>
      </p>
      <meter aria-label={label} max={100} high={NEARLY_USED_PERCENT} optimum={0} value={usedPercent} />
      <p className="muted note">{detail}</p>
    </div>
  );
}

function Constraints({ overview: { constraints, moreConstraints } }: { overview: Overview }): ReactElement {
  return (
    <section className="card" aria-label="What constraints stopped">
      <header>
        <h2>What constraints stopped</h2>
      </header>
      {constraints.length === 0 && (
        <p className="muted note">Nothing yet. When the agent tries what you ruled out, it shows here.</p>
      )}
      <ul className="stopped">
        {constraints.map(({ constraint, outcome, isBroken, target, turnId }) => (
          <li key={constraint} className={isBroken ? 'broken' : undefined}>
            <Icon name={isBroken ? 'warning' : 'shield'} />
            <div>
              <p>{constraint}</p>
              <p className="muted note">
                {outcome} · latest:{' '}
                <Button kind="link" title="Open the turn" onClick={() => host.post({ type: 'open', id: turnId })}>
                  <code>{target}</code>
                </Button>
              </p>
            </div>
          </li>
        ))}
        {moreConstraints > 0 && <li className="muted">and {count(moreConstraints)} more</li>}
      </ul>
    </section>
  );
}
