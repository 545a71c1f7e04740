// Charts with a column for each turn.
import type { ReactElement } from 'react';
import type { ChartBar, ChartMark } from '../../src/extension/telemetry/protocol';
import { joined } from '../../src/text/lists';
import { count } from '../../src/text/numbers';
import { Icon } from '../common/Icon';
import { compact, percent } from './figures';
import { host } from './host';

/** `tokensOf` gives null for a figure that is unknown. `key` is also the class that colours it. */
interface Series {
  key: string;
  name: string;
  tokensOf(bar: ChartBar): number | null;
}

const USAGE: Series[] = [
  { key: 'cached', name: 'Cached input', tokensOf: ({ tokens }) => tokens?.cached ?? null },
  { key: 'fullPrice', name: 'Full-price input', tokensOf: ({ tokens }) => tokens?.fullPrice ?? null },
  { key: 'output', name: 'Output', tokensOf: ({ tokens }) => tokens?.output ?? null },
];
const AGENT_COLOURS = ['blue', 'purple', 'orange', 'green'];
const MARKS: Record<ChartMark, { icon: string; name: string }> = {
  rollover: { icon: 'sync', name: 'Rollover' },
  compaction: { icon: 'fold', name: 'Compaction' },
  restart: { icon: 'debug-start', name: 'Restart or new session' },
};

export function ContextChart({ bars, summary }: { bars: ChartBar[]; summary: string }): ReactElement {
  const names = new Map(bars.flatMap(({ agent }) => (agent ? [[agent.place, agent.name]] : [])));
  const series = [...names]
    .sort(([one], [other]) => one - other)
    .map(
      ([place, name]): Series => ({
        key: AGENT_COLOURS[place] ?? 'unknown',
        name,
        tokensOf: ({ agent, contextTokens }) => (agent?.place === place ? contextTokens : null),
      }),
    );
  return <TurnChart title="Context" note={summary} bars={bars} series={series} />;
}

export function TokenChart({ bars }: { bars: ChartBar[] }): ReactElement {
  return (
    <TurnChart
      title="Tokens per turn"
      note={bars.length > 1 ? `latest ${bars.length}` : ''}
      bars={bars}
      series={USAGE}
    />
  );
}

const heightOf = (bar: ChartBar, series: Series[]): number =>
  series.reduce((sum, { tokensOf }) => sum + (tokensOf(bar) ?? 0), 0);
const isUnknown = (bar: ChartBar, series: Series[]): boolean => series.every(({ tokensOf }) => tokensOf(bar) === null);

/** The nearest round number at or above `value`, whose half is round too. */
function axisTop(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}

function TurnChart(props: { title: string; note: string; bars: ChartBar[]; series: Series[] }): ReactElement {
  const { title, note, bars, series } = props;
  const top = axisTop(Math.max(0, ...bars.map((bar) => heightOf(bar, series))));
  const marksUsed = new Set<string>(bars.flatMap((bar) => bar.marks));
  return (
    <section className="chart wide" aria-label={title}>
      <header>
        <h2>
          {title} <span className="muted">{note}</span>
        </h2>
        <ul className="legend">
          {series.map(({ key, name }) => (
            <Key key={key} series={key} name={name} />
          ))}
          {bars.some((bar) => isUnknown(bar, series)) && <Key series="unknown" name="Unknown" />}
          {Object.entries(MARKS)
            .filter(([mark]) => marksUsed.has(mark))
            .map(([mark, { icon, name }]) => (
              <li key={mark}>
                <Icon name={icon} /> {name}
              </li>
            ))}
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
              <Column key={bar.id} bar={bar} series={series} top={top} />
            ))}
          </div>
        </div>
      )}
    </section>
  );
}

/** Not a tab stop: the table opens the same turns from the keyboard. */
function Column({ bar, series, top }: { bar: ChartBar; series: Series[]; top: number }): ReactElement {
  const figures = series.map(({ name, tokensOf }) => {
    const tokens = tokensOf(bar);
    return tokens !== null && `${name}: ${count(tokens)} tokens`;
  });
  const label = joined(bar.prompt, joined(...figures) || 'unknown', ...bar.marks.map((mark) => MARKS[mark].name));
  return (
    <button
      type="button"
      tabIndex={-1}
      className={bar.marks.map((mark) => `after-${mark}`).join(' ')}
      title={label}
      aria-label={label}
      onClick={() => host.post({ type: 'open', id: bar.id })}
    >
      <span className="marks">
        {bar.marks.map((mark) => (
          <Icon key={mark} name={MARKS[mark].icon} />
        ))}
      </span>
      <svg aria-hidden="true">
        {isUnknown(bar, series) && <rect className="unknown" width="100%" height="100%" />}
        {series.map(({ key, tokensOf }, index) => (
          <rect
            key={key}
            className={key}
            width="100%"
            y={percent(top - heightOf(bar, series.slice(0, index + 1)), top)}
            height={percent(tokensOf(bar) ?? 0, top)}
          />
        ))}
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
