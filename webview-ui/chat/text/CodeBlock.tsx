import type { ReactElement } from 'react';
import { CopyButton } from './CopyButton';
import { LongText } from './LongText';

export function CodeBlock({ code, copyLabel = 'Copy code' }: { code: string; copyLabel?: string }): ReactElement {
  return (
    <div className="code-block">
      <LongText text={code} as="pre" lines={40} />
      <CopyButton text={code} label={copyLabel} />
    </div>
  );
}
