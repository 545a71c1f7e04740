import type { ReactElement } from 'react';
import { CopyButton } from './CopyButton';
import { LongText } from './LongText';

interface CodeBlockProps {
  code: string;
  /** How many are shown at first. */
  lines?: number;
  copyLabel?: string;
}

export function CodeBlock({ code, lines = 40, copyLabel = 'Copy code' }: CodeBlockProps): ReactElement {
  return (
    <div className="code-block">
      <LongText text={code} as="pre" lines={lines} />
      <CopyButton text={code} label={copyLabel} />
    </div>
  );
}
