import type { ReactElement } from 'react';
import { clip } from '../../../src/text/clip';

export function Rows({ rows }: { rows: { label: string; value: string }[] }): ReactElement {
  return (
    <dl className="rows">
      {rows.map(({ label, value }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd className="verbatim">{clip(value, 1000)}</dd>
        </div>
      ))}
    </dl>
  );
}
