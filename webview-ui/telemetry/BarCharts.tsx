import type { ReactElement } from 'react';
import type { Overview, TurnQuery } from '../../src/extension/telemetry/protocol';
import { count } from '../../src/text/numbers';
import { compact, percent } from './figures';
import { ROUTES } from './RouteLabel';
import { Key } from './TurnCharts';

const FAMILIES_SHOWN = 8;

interface RouteChartProps {
  routes: Overview['routes'];
  chosen: TurnQuery['route'];
  onChoose(route: TurnQuery['route']): void;
}

export function RouteChart({ routes, chosen, onChoose }: RouteChartProps): ReactElement {
  const total = Object.values(routes).reduce((sum, turns) => sum + turns, 0);
  const most = Math.max(...Object.values(routes));
  return (
    <section className="chart" aria-labelledby="route-chart">
      <header>
        <h2 id="route-chart">Route mix</h2>
      </header>
      {ROUTES.filter(({ name }) => name !== 'direct' || routes.direct > 0).map(({ name, meaning }) => (
        <button
          key={name}
          type="button"
          className="bar-row"
          title={`${meaning}. Click to filter the table.`}
          aria-pressed={name === chosen}
          onClick={() => onChoose(name === chosen ? null : name)}
        >
          <span>{name}</span>
          <svg aria-hidden="true">
            <rect className={`route-${name}`} height="100%" width={percent(routes[name], most)} />
          </svg>
          <span className="amount">
            {count(routes[name])}{' '}
            <span className="muted share">{Math.round((100 * routes[name]) / (total || 1))}%</span>
          </span>
        </button>
      ))}
    </section>
  );
}

export function FamilyChart({ families }: { families: Overview['families'] }): ReactElement {
  const longest = Math.max(0, ...families.map((total) => Math.max(0, total.savedTokens) + total.unconfirmedTokens));
  return (
    <section className="chart" aria-labelledby="family-chart">
      <header>
        <h2 id="family-chart">
          Compression by family <span className="muted">tokens saved</span>
        </h2>
        {families.some((total) => total.unconfirmedOutputs > 0) && (
          <ul className="legend">
            <Key series="saved" name="Confirmed" />
            <Key series="unconfirmed" name="Unconfirmed" />
          </ul>
        )}
      </header>
      {families.length === 0 && <p className="muted">No output has been shortened yet.</p>}
      {families
        .slice(0, FAMILIES_SHOWN)
        .map(({ family, outputs, savedTokens, unconfirmedOutputs, unconfirmedTokens }) => (
          <div
            key={family}
            className="bar-row"
            title={`Outputs: ${count(outputs)} confirmed, ${count(unconfirmedOutputs)} unconfirmed`}
          >
            <span>{family}</span>
            <svg aria-hidden="true">
              <rect className="saved" height="100%" width={percent(savedTokens, longest)} />
              <rect
                className="unconfirmed"
                height="100%"
                x={percent(savedTokens, longest)}
                width={percent(unconfirmedTokens, longest)}
              />
            </svg>
            <span className="amount">
              {outputs > 0 && `~${compact(savedTokens)} `}
              {unconfirmedOutputs > 0 && (
                <span className="muted">
                  (~{compact(unconfirmedTokens)}
                  <span className="visually-hidden"> unconfirmed</span>)
                </span>
              )}
            </span>
          </div>
        ))}
      {families.length > FAMILIES_SHOWN && <p className="muted">and {families.length - FAMILIES_SHOWN} smaller ones</p>}
    </section>
  );
}
