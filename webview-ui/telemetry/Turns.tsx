import type { KeyboardEvent, ReactElement } from 'react';
import type { HistoryLine, Page, TurnQuery } from '../../src/extension/telemetry/protocol';
import { Icon } from '../common/Icon';
import { Filters } from './Filters';
import { host } from './host';
import { ROUTES, RouteLabel } from './RouteLabel';

const FIGURES = [
  { key: 'input', title: 'In', className: 'number' },
  { key: 'cached', title: 'Cached', className: 'number wide-only' },
  { key: 'output', title: 'Out', className: 'number wide-only' },
  { key: 'cost', title: 'Cost', className: 'number not-narrow' },
  { key: 'files', title: 'Files', className: 'number wide-only' },
  { key: 'net', title: 'Net', className: 'number not-narrow' },
] as const;

interface TurnsProps {
  page: Page<HistoryLine>;
  query: TurnQuery;
  notes: string;
  onQuery(query: TurnQuery): void;
}

export function Turns({ page, query, notes, onQuery }: TurnsProps): ReactElement {
  return (
    <>
      <Filters
        noun="turns"
        placeholder="Filter by prompt, file, reason or status"
        text={query.text}
        choice={{ label: 'Route', any: 'All routes', options: ROUTES.map(({ name }) => name), value: query.route }}
        page={page}
        onChange={(text, route, number) => onQuery({ text, route, page: number })}
      />
      <table className="turns" aria-label="Turns, newest first">
        <thead>
          <tr>
            <th className="not-narrow">Time</th>
            <th className="prompt">Prompt</th>
            <th>Route</th>
            {FIGURES.map(({ key, title, className }) => (
              <th key={key} className={className}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.rows.map((row) => (
            <Row key={row.id} row={row} />
          ))}
        </tbody>
      </table>
      <p className="muted footnote">{page.total === 0 ? 'No turn matches.' : notes}</p>
    </>
  );
}

function Row({ row }: { row: HistoryLine }): ReactElement {
  return (
    <tr className={row.type}>
      <td className="muted not-narrow">{row.time}</td>
      <th scope="row" className="prompt" colSpan={row.type === 'session' ? 2 : 1}>
        <button
          type="button"
          className="row-opener"
          title={row.text}
          onClick={() => host.post({ type: 'open', id: row.id })}
          onKeyDown={stepThroughRows}
        >
          {row.type === 'session' ? (
            <>
              <Icon name="debug-restart" /> {row.title} <span className="muted">{row.text}</span>
            </>
          ) : (
            <>
              {row.trouble && <span className={`trouble ${row.trouble}`}>{row.trouble} </span>}
              {row.text || '(no text)'}
            </>
          )}
        </button>
      </th>
      {row.type === 'turn' && (
        <td>
          <RouteLabel group={row.group} text={row.route} />
        </td>
      )}
      {FIGURES.map(({ key, className }) => (
        <td key={key} className={className}>
          {row.type === 'turn' ? row.cells[key] : key === 'net' && row.net}
        </td>
      ))}
    </tr>
  );
}

function stepThroughRows(event: KeyboardEvent<HTMLElement>): void {
  const row = event.currentTarget.closest('tr');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector('button')?.focus();
}
