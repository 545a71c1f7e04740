import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { Button } from '../../common/Button';
import { post } from '../host';
import { Folds } from '../parts/Folds';
import { Rows } from '../parts/Rows';

export function Receipt({ card }: { card: TurnCard }): ReactElement {
  const agentLine = card.receipt.find(({ label }) => label === 'Agent' && card.phase !== 'answered');
  const content = (): ReactElement => (
    <>
      <Rows rows={card.receipt} />
      <p>
        <Button kind="link" onClick={() => post({ type: 'action', action: 'showTelemetry', cardId: card.id })}>
          Open in Telemetry
        </Button>
      </p>
    </>
  );
  return <Folds folds={[{ id: 'receipt', label: 'Receipt', content }]} gist={agentLine?.value} />;
}
