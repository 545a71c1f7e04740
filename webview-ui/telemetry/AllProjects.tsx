import type { ReactElement } from 'react';
import type { PanelUsageQuery, UsageView } from '../../src/extension/telemetry/protocol';
import { plural } from '../../src/text/numbers';
import { Button } from '../common/Button';
import { Limits } from './FirstScreen';
import { PriceNotices, Warnings } from './Notices';
import { WhereItWent } from './WhereItWent';

const GROUPINGS: Record<PanelUsageQuery['by'], string> = {
  project: 'Project',
  model: 'Model',
  session: 'Session',
  day: 'Day',
  week: 'Week',
  month: 'Month',
};

interface Props {
  usage: UsageView;
  query: PanelUsageQuery;
  onQuery(query: PanelUsageQuery): void;
}

export function AllProjects({ usage, query, onQuery }: Props): ReactElement {
  const showSession = (session: string | null): void => onQuery({ ...query, session });
  return (
    <div className="first-screen all-projects">
      <Warnings warnings={usage.warnings} />
      <div className="cards periods">
        {usage.periods.map(({ days, title, headline, tokens, note }) => (
          <button
            key={title}
            type="button"
            className="card period"
            aria-pressed={query.session === null && days === query.days}
            onClick={() => onQuery({ ...query, days, session: null })}
          >
            <b>{title}</b> <span className="headline">{headline}</span> <span className="note">{tokens}</span>{' '}
            <span className="muted note">{note}</span>
          </button>
        ))}
      </div>
      <PriceNotices models={usage.unpricedModels} />
      <Limits limits={usage.limits} />
      {usage.sessionTitle !== null && (
        <p role="status">
          Only the session “{usage.sessionTitle}”.{' '}
          <Button kind="link" onClick={() => showSession(null)}>
            Show all sessions
          </Button>
        </p>
      )}
      <div className="cards breakdown">
        <section className="card" aria-label="Usage">
          <header>
            <h2>Usage</h2>
            <select
              aria-label="Group usage"
              value={query.by}
              onChange={({ target }) => onQuery({ ...query, by: target.value as PanelUsageQuery['by'] })}
            >
              {Object.entries(GROUPINGS).map(([by, name]) => (
                <option key={by} value={by}>
                  By {name.toLowerCase()}
                </option>
              ))}
            </select>
          </header>
          <Table usage={usage} onSession={showSession} />
        </section>
        {usage.rows.length > 0 && <WhereItWent usage={usage} onSession={showSession} />}
      </div>
    </div>
  );
}

function Table({ usage, onSession }: { usage: UsageView; onSession(id: string): void }): ReactElement {
  const { rows, moreRows, query } = usage;
  if (rows.length === 0) return <p className="muted note">No request in this period.</p>;
  return (
    <>
      <table className="usage">
        <thead>
          <tr>
            <th scope="col">{GROUPINGS[query.by]}</th>
            <th scope="col">In</th>
            <th scope="col" className="not-narrow">
              Cached
            </th>
            <th scope="col" className="not-narrow">
              Out
            </th>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, detail, input, cached, output, cost }) => (
            <tr key={key}>
              <th scope="row">
                {query.by === 'session' ? (
                  <Button kind="link" onClick={() => onSession(key)}>
                    {name}
                  </Button>
                ) : (
                  name
                )}
                <p className="muted note">{detail}</p>
              </th>
              <td>{input}</td>
              <td className="not-narrow">{cached}</td>
              <td className="not-narrow">{output}</td>
              <td>{cost}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {moreRows > 0 && (
        <p className="muted note">
          The totals include {plural(moreRows, 'further row')}, which <code>prpt usage</code> lists.
        </p>
      )}
    </>
  );
}
