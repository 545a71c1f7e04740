import type { ReactElement } from 'react';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { host } from './host';

export function PriceNotices({ models }: { models: string[] }): ReactElement[] {
  return models.map((model) => (
    <p className="notice calm" key={model}>
      <Icon name="info" />
      <span>
        No price is known for <code>{model}</code>, so its cost is left out.{' '}
        <Button
          kind="link"
          aria-label={`Enter the price of ${model}`}
          onClick={() => host.post({ type: 'enterPrice', model })}
        >
          Enter price
        </Button>
      </span>
    </p>
  ));
}

export function Warnings({ warnings }: { warnings: string[] }): ReactElement[] {
  return warnings.map((warning) => (
    <p className="notice" key={warning}>
      <Icon name="warning" /> <span>{warning}</span>
    </p>
  ));
}
