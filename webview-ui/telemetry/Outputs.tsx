import type { ReactElement } from 'react';
import type { OutputLine, OutputQuery, Page } from '../../src/extension/telemetry/protocol';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { Filters } from './Filters';
import { host } from './host';

const ICONS: Record<OutputLine['effect'], string> = {
  confirmed: 'fold',
  unconfirmed: 'question',
  'left alone': 'dash',
};

interface OutputsProps {
  page: Page<OutputLine>;
  query: OutputQuery;
  onQuery(query: OutputQuery): void;
}

export function Outputs({ page, query, onQuery }: OutputsProps): ReactElement {
  return (
    <>
      <Filters
        noun="outputs"
        placeholder="Filter by command, family or reason"
        text={query.text}
        choice={{
          label: 'Effect',
          any: 'All outputs',
          options: ['confirmed', 'unconfirmed', 'left alone'],
          value: query.effect,
        }}
        page={page}
        onChange={(text, effect, number) => onQuery({ text, effect, page: number })}
      />
      <OutputList outputs={page.rows} />
      <p className="muted footnote">
        {page.total === 0
          ? 'No shell output matches. Outputs are recorded once the hooks are installed.'
          : 'Confirmed: a turn’s transcript shows the model receiving the shortened text. Unconfirmed: the agent was started by hand, is still at work, or did not use it.'}
      </p>
    </>
  );
}

export function OutputList({ outputs }: { outputs: OutputLine[] }): ReactElement {
  return (
    <ul className="records">
      {outputs.map(({ id, time, command, family, reason, effect, size }) => (
        <li key={id}>
          <Icon name={ICONS[effect]} />
          <div>
            <code title={command}>{command}</code>
            <p className="muted">
              {[effect, family, reason].filter(Boolean).join(' · ')} · <time>{time}</time>
            </p>
          </div>
          <span className="amount">{size} tokens</span>
          <span className="record-action">
            {effect !== 'left alone' && (
              <Button
                icon="diff"
                aria-label={`Compare raw and compressed output of ${command}`}
                onClick={() => host.post({ type: 'diffOutput', id })}
              >
                Compare
              </Button>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
