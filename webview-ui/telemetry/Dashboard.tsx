import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import type { HostMessage, OutputQuery, Overview, TurnQuery } from '../../src/extension/telemetry/protocol';
import { FamilyChart, RouteChart } from './BarCharts';
import { FirstScreen } from './FirstScreen';
import { host } from './host';
import { Outputs } from './Outputs';
import { Replay } from './Replay';
import { TokenChart } from './TurnCharts';
import { Turns } from './Turns';

const TABS = ['Turns', 'Outputs', 'Totals', 'Replay'] as const;
type Tab = (typeof TABS)[number];

export function Dashboard({ overview, state }: { overview: Overview; state: HostMessage }): ReactElement {
  const [chosenTab, setTab] = useState<Tab | null>(null);
  const hasTurns = overview.isPartial || Object.values(overview.routes).some(Boolean);
  const tab = chosenTab ?? (hasTurns ? 'Turns' : 'Outputs');
  const [turnQuery, setTurnQuery] = useState<TurnQuery>({ text: '', route: null, page: 0 });
  const [outputQuery, setOutputQuery] = useState<OutputQuery>({ text: '', effect: null, page: 0 });
  useEffect(() => host.post({ type: 'findTurns', query: turnQuery }), [turnQuery]);
  useEffect(() => host.post({ type: 'findOutputs', query: outputQuery }), [outputQuery]);

  function chooseRoute(route: TurnQuery['route']): void {
    setTurnQuery({ ...turnQuery, route, page: 0 });
    setTab('Turns');
    document.getElementById('tab-Turns')?.focus();
  }

  const panels: Record<Tab, ReactElement | undefined> = {
    Turns: state.turns && (
      <Turns page={state.turns} query={turnQuery} notes={overview.cellNotes} onQuery={setTurnQuery} />
    ),
    Outputs: state.outputs && <Outputs page={state.outputs} query={outputQuery} onQuery={setOutputQuery} />,
    Totals: (
      <>
        <Totals lines={overview.totals} />
        <div className="charts">
          <TokenChart bars={overview.bars} />
          <RouteChart routes={overview.routes} chosen={turnQuery.route} onChoose={chooseRoute} />
          <FamilyChart families={overview.families} />
        </div>
      </>
    ),
    Replay: state.replay && <Replay state={state.replay} normalizers={state.normalizers ?? []} />,
  };

  return (
    <>
      <FirstScreen overview={overview} />
      <Tabs current={tab} onChoose={setTab} />
      {TABS.map((name) => (
        <div
          key={name}
          className="tab-panel"
          role="tabpanel"
          id={`panel-${name}`}
          aria-labelledby={`tab-${name}`}
          hidden={name !== tab}
        >
          {panels[name]}
        </div>
      ))}
    </>
  );
}

function Totals({ lines }: { lines: Overview['totals'] }): ReactElement {
  return (
    <dl className="totals">
      {lines.map(({ label, value, detail }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd className="figure">{value}</dd>
          <dd className="muted">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

function Tabs({ current, onChoose }: { current: Tab; onChoose(tab: Tab): void }): ReactElement {
  function move(event: KeyboardEvent): void {
    const index = TABS.indexOf(current);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : TABS.at(target % TABS.length);
    if (!next) return;
    event.preventDefault();
    onChoose(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <div className="tabs" role="tablist" aria-label="Records" onKeyDown={move}>
      {TABS.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-controls={`panel-${name}`}
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
