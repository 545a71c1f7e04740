import type { ComponentProps, ReactElement } from 'react';
import { Icon } from './Icon';

interface ButtonProps extends ComponentProps<'button'> {
  kind?: 'primary' | 'secondary' | 'quiet' | 'link';
  /** A codicon name. */
  icon?: string;
}

export function Button({ kind = 'secondary', icon, className = '', children, ...rest }: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button ${kind} ${className}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A toolbar button. `label` is its tooltip and its name for screen readers. */
export function IconButton({ label, ...rest }: ButtonProps & { icon: string; label: string }): ReactElement {
  return <Button kind="quiet" className="icon-only" title={label} aria-label={label} {...rest} />;
}
