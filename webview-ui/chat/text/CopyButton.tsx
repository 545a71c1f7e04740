import { type ReactElement, useEffect, useState } from 'react';
import { Button, IconButton } from '../../common/Button';
import { post } from '../host';

/** An icon with `label` as its tooltip, or with `labelled` a button that shows it. */
export function CopyButton(props: { text: string; label: string; labelled?: boolean }): ReactElement {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  function copy(): void {
    post({ type: 'copy', text: props.text });
    setCopied(true);
  }
  const icon = copied ? 'check' : 'copy';
  const label = copied ? 'Copied' : props.label;
  return props.labelled ? (
    <Button icon={icon} onClick={copy}>
      {label}
    </Button>
  ) : (
    <IconButton icon={icon} label={label} onClick={copy} />
  );
}
