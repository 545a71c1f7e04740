import type { ReactElement } from 'react';
import type { ChatStatus } from '../../src/extension/chat/protocol';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { reuse } from './composer/draft';
import { post } from './host';
import { ROUTES } from './turn/wording';

const EXAMPLES = [
  { icon: ROUTES.answer.icon, text: 'Explain how this project is organised.' },
  { icon: ROUTES.act.icon, text: 'Run the tests and fix the first failure. Keep the public API stable.' },
  { icon: ROUTES.clarify.icon, text: 'Make it faster.' },
];

export function Welcome({ status }: { status: ChatStatus | null }): ReactElement {
  const description = status?.normalizer.description;
  return (
    <div className="welcome">
      <div className="introduction">
        <Icon name="compass" />
        <h2>What should the agent do?</h2>
        <p className="muted">
          Each prompt is routed first, and every rewrite is checked against your words. Then Claude Code or Codex does
          the work.
        </p>
      </div>
      <ul className="examples" aria-label="Examples">
        {EXAMPLES.map(({ icon, text }) => (
          <li key={text}>
            <Button kind="quiet" icon={icon} onClick={() => reuse({ text, attachments: [], images: [] })}>
              {text}
            </Button>
          </li>
        ))}
      </ul>
      {description && (
        <div className="set-up muted">
          <p>{description}</p>
          <p className="actions">
            <Button kind="link" onClick={() => post({ type: 'action', action: 'setApiKey', cardId: null })}>
              Set API key
            </Button>
            <Button kind="link" onClick={() => post({ type: 'action', action: 'openSettings', cardId: null })}>
              Settings
            </Button>
          </p>
        </div>
      )}
    </div>
  );
}
