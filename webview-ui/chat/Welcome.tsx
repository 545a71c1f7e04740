import type { ReactElement } from 'react';
import type { Readiness } from '../../src/extension/chat/box/messages';
import type { ChatStatus } from '../../src/extension/chat/protocol';
import { Button } from '../common/Button';
import { Icon } from '../common/Icon';
import { reuse } from './composer/draft';
import { post } from './host';

const EXAMPLES = [
  { icon: 'comment', text: 'Explain how this project is organised.' },
  { icon: 'beaker', text: 'Run the tests and fix the first failure. Never edit the tests.' },
];

const STATES: Record<Readiness['state'], { icon: string; tone: string; word: string }> = {
  ready: { icon: 'pass', tone: 'success', word: 'ready' },
  optional: { icon: 'circle-large', tone: '', word: 'optional' },
  missing: { icon: 'warning', tone: 'warning', word: 'not ready' },
  checking: { icon: 'loading', tone: '', word: '' },
};

export function Welcome({ status }: { status: ChatStatus | null }): ReactElement {
  return (
    <div className="welcome">
      <div className="introduction">
        <h2>What should the agent do?</h2>
        <p className="muted">Say a rule once and it holds. Undo any turn. Switch agents without repeating yourself.</p>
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
      <p>
        <Button kind="link" onClick={() => post({ type: 'action', action: 'showUsage', cardId: null })}>
          See where your agents’ quota went
        </Button>
      </p>
      <SetUp status={status} />
    </div>
  );
}

/** It stays above the notices that its buttons leave, until the session's first turn. */
export function SetUp({ status }: { status: ChatStatus | null }): ReactElement | null {
  if (!status?.readiness.length) return null;
  return (
    <ul className="set-up" aria-label="Set-up">
      {status.readiness.map(({ name, state, detail, actions }) => (
        <li key={name} className={`line ${STATES[state].tone}`}>
          <Icon name={STATES[state].icon} spin={state === 'checking'} />
          <div className="grow">
            <b>{name}</b> <span className="muted">{STATES[state].word}</span>
            <p>{detail}</p>
            <p className="actions">
              {actions.map(({ id, label }) => (
                <Button key={id} kind="link" onClick={() => post({ type: 'action', action: id, cardId: null })}>
                  {label}
                </Button>
              ))}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
