import type { ReactElement, ReactNode } from 'react';
import { Icon } from '../../common/Icon';

/** A quiet remark. Buttons in it flow with the text. */
export function Note({ icon, children }: { icon: string; children: ReactNode }): ReactElement {
  return (
    <p className="line note">
      <Icon name={icon} />
      <span className="grow">{children}</span>
    </p>
  );
}
