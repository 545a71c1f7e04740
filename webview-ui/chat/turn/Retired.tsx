import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';
import { postAndRefocus } from '../composer/draft';
import { chat } from '../store';

/** The standing constraints that a prompt overruled. */
export function Retired({ constraints }: { constraints: TurnCard['effects']['retired'] }): ReactElement[] {
  const session = chat.use().status?.session;
  return constraints.map(({ id, text }) => (
    <p key={id} className="line note">
      <Icon name="unlock" />
      <span className="grow">
        {session?.constraints.some((standing) => standing.id === id) ? 'Restored' : 'Retired'} “{text}”{' '}
        {session?.gone.some((retired) => retired.id === id) && (
          <Button kind="link" onClick={() => postAndRefocus({ type: 'constraint', change: { kind: 'confirm', id } })}>
            Undo
          </Button>
        )}
      </span>
    </p>
  ));
}
