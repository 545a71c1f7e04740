import type { ReactElement } from 'react';
import type { ChartBar } from '../../src/extension/telemetry/protocol';
import { compact, percent } from './figures';
import { host } from './host';

const SERIES = [
  { key: 'cached', name: 'Cached input' },
  { key: 'fullPrice', name: 'Full-price input' },
  { key: 'output', name: 'Output' },
] as const;

const heightOf = ({ tokens }: ChartBar): number => (tokens ? tokens.cached + tokens.fullPrice + tokens.output : 0);

/** The nearest round number at or above `value`, whose half is round too. */
function axisTop(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}

export function TokenChart({ bars }: { bars: ChartBar[] }): ReactElement {
  const top = axisTop(Math.max(0, ...bars.map(heightOf)));
  return (
    <section className="chart wide" aria-labelledby="token-chart">
      <header>
        <h2 id="token-chart">
          Tokens per turn {bars.length > 1 && <span className="muted">latest {bars.length}</span>}
        </h2>
        <ul className="legend">
          {SERIES.map(({ key, name }) => (
            <Key key={key} series={key} name={name} />
          ))}
          {bars.some((bar) => !bar.tokens) && <Key series="unknown" name="Unknown" />}
          {bars.some((bar) => bar.afterRestart) && <li className="restart-key">Restart</li>}
        </ul>
      </header>
      {bars.length === 0 ? (
        <p className="muted">No turn has started an agent yet.</p>
      ) : (
        <div className="plot">
          <div className="axis muted" aria-hidden="true">
            <span>{compact(top)}</span>
            <span>{compact(top / 2)}</span>
            <span>0</span>
          </div>
          <div className="columns">
            {bars.map((bar) => (
              <Column key={bar.id} bar={bar} top={top} />
            ))}
          </div>
        </div>
      )}
    </section>
  );
}

/** Not a tab stop: the table below opens the same turns from the keyboard. */
function Column({ bar, top }: { bar: ChartBar; top: number }): ReactElement {
  const { tokens } = bar;
  const label = bar.afterRestart ? `After a restart: ${bar.label}` : bar.label;
  return (
    <button
      type="button"
      tabIndex={-1}
      className={bar.afterRestart ? 'after-restart' : undefined}
      title={label}
      aria-label={label}
      onClick={() => host.post({ type: 'open', id: bar.id })}
    >
      <svg aria-hidden="true">
        {tokens ? (
          SERIES.map(({ key }, index) => {
            const reach = SERIES.slice(0, index + 1).reduce((sum, series) => sum + tokens[series.key], 0);
            return (
              <rect
                key={key}
                className={key}
                width="100%"
                y={percent(top - reach, top)}
                height={percent(tokens[key], top)}
              />
            );
          })
        ) : (
          <rect className="unknown" width="100%" height="100%" />
        )}
      </svg>
    </button>
  );
}

export function Key({ series, name }: { series: string; name: string }): ReactElement {
  return (
    <li>
      <svg aria-hidden="true">
        <rect className={series} width="100%" height="100%" />
      </svg>
      {name}
    </li>
  );
}
