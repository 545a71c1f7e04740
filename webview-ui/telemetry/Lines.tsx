import type { ReactElement } from 'react';
import type { LabelledValue } from '../../src/telemetry/report/wording';

export function Lines({ lines }: { lines: LabelledValue[] }): ReactElement {
  return (
    <dl className="lines">
      {lines.map(({ label, value }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Sentences({ items }: { items: string[] }): ReactElement {
  return (
    <ul className="sentences">
      {[...new Set(items)].map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
