import type { ReactElement } from 'react';
import { ellipsize } from '../text/clip';

export function Rows({ rows }: { rows: { label: string; value: string }[] }): ReactElement {
  return (
    <dl className="rows">
      {rows.map(({ label, value }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd className="verbatim">{ellipsize(value, 1000)}</dd>
        </div>
      ))}
    </dl>
  );
}
