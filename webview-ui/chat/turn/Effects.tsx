// What a turn's words did to the constraints. Each line follows the session's list, so a click shows at once.
import type { ReactElement } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { SessionView } from '../../../src/extension/chat/protocol';
import { someOf } from '../../../src/text/lists';
import { Button } from '../../common/Button';
import { focusPrompt } from '../composer/draft';
import { CappedList } from '../parts/CappedList';
import { Note } from '../parts/Note';
import { type Change, changeConstraint } from '../session/change';
import { chat } from '../store';

type TurnEffects = TurnCard['effects'];

interface EffectLine {
  icon: string;
  says: string;
  text: string;
  choices: { label: string; change: Change }[];
}

export function Effects({ effects }: { effects: TurnEffects }): ReactElement | null {
  // Only a card that has any renders again when the session changes.
  return Object.values(effects).some((list) => list.length > 0) ? <Lines effects={effects} /> : null;
}

function Lines({ effects }: { effects: TurnEffects }): ReactElement | null {
  const session = chat.use().status?.session;
  if (!session) return null;

  function choose(change: Change): void {
    changeConstraint(change);
    focusPrompt();
  }
  return (
    <CappedList className="stack effects" label="Constraints of this turn" items={linesOf(effects, session)} first={4}>
      {({ icon, says, text, choices }) => (
        <Note icon={icon}>
          {says} “{text}”
          {choices.map(({ label, change }) => (
            <Button key={label} kind="link" aria-label={`${label} “${text}”`} onClick={() => choose(change)}>
              {label}
            </Button>
          ))}
        </Note>
      )}
    </CappedList>
  );
}

function linesOf({ adopted, suggested, lifted, retired }: TurnEffects, session: SessionView): EffectLine[] {
  const find = <T extends { id: string; text: string }>(list: T[], text: string, id?: string): T | undefined =>
    list.find((each) => each.id === id || each.text === text);

  function kept(text: string, id?: string): EffectLine | undefined {
    const standing = find(session.constraints, text, id);
    if (!standing) return undefined;
    const choices: EffectLine['choices'] = [{ label: 'Drop', change: { kind: 'drop', id: standing.id } }];
    if (standing.hindrance === 'unconfirmed')
      choices.unshift({ label: 'Enforce', change: { kind: 'confirm', id: standing.id } });
    return { icon: 'lock', says: `Kept for the ${standing.lasts}:`, text: standing.text, choices };
  }

  function ended(says: string, text: string, id: string): EffectLine {
    const gone = find(session.gone, text, id);
    const choices: EffectLine['choices'] = gone ? [{ label: 'Restore', change: { kind: 'confirm', id: gone.id } }] : [];
    return { icon: 'unlock', says, text, choices };
  }

  const offer = (text: string): EffectLine => ({
    icon: 'lightbulb',
    says: 'For this task only:',
    text,
    choices: [{ label: 'Keep', change: { kind: 'add', text } }],
  });
  return [
    ...lifted.map(({ text, only = [] }) => {
      const says = only.length > 0 ? `Lifted for ${someOf(only, 3)} in this task:` : 'Lifted for this task:';
      return { icon: 'unlock', says, text, choices: [] };
    }),
    ...retired.map(({ id, text }) =>
      find(session.constraints, text, id)
        ? { icon: 'lock', says: 'Retired, and restored since:', text, choices: [] }
        : ended('Retired:', text, id),
    ),
    ...adopted.map(({ id, text }) => kept(text, id) ?? ended('No longer kept:', text, id)),
    ...suggested.map((text) => kept(text) ?? offer(text)),
  ];
}
