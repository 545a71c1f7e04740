// What of a turn is stored with its secrets masked.
import { maskStored } from '../workspace/known-secrets';
import { MASK } from '../workspace/secrets';
import type { Phase, Turn } from './turn';

type Sent = ReturnType<typeof sentIn>;

const MAY_BE_SENT_AGAIN: Phase[] = ['failed', 'interrupted', 'answered'];
/** By turn id. Only this process's memory has the secrets of a prompt that has ended and may be sent again. */
const typed = new Map<string, Sent>();

/** A prompt from the editor stays as typed until its turn has ended, like a draft. Paths and ids keep their words. */
export function maskedTurn(stateFolder: string, turn: Turn): Turn {
  const { lastMessage, error, notes, warnings, verify, checks, changes, run } = turn;
  const { sent, own, subjects, prompts, checkRuns, ...others } = maskStored(stateFolder, {
    sent: sentIn(turn),
    own: turn.ownLength === undefined ? undefined : turn.prompt.slice(0, turn.ownLength),
    subjects: changes?.commits.map(({ subject }) => subject) ?? [],
    checkRuns: run?.checkRuns ?? [],
    prompts: run?.prompts ?? [],
    ...{ lastMessage, error, notes, warnings, verify, checks },
  });
  const commits = changes?.commits.map((commit, at) => ({ ...commit, subject: subjects[at] ?? '' })) ?? [];
  const maySendAgain = turn.source === 'editor' && MAY_BE_SENT_AGAIN.includes(turn.phase);
  if (!maySendAgain) typed.delete(turn.id);
  else if (!typed.has(turn.id) && JSON.stringify(sent) !== JSON.stringify(sentIn(turn)))
    typed.set(turn.id, sentIn(turn));
  const isDraft = turn.source === 'editor' && turn.phase !== 'finished' && !maySendAgain;
  return {
    ...turn,
    ...(!isDraft && { ...sent, ownLength: own?.length }),
    ...others,
    run: run && { ...run, prompts, checkRuns },
    changes: changes && { ...changes, commits },
  };
}

/** With its secrets, if this process saw it end. */
export const asTyped = <T extends Turn>(turn: T): T => ({ ...turn, ...typed.get(turn.id) });

/** For a turn that `asTyped` gave. */
export function lacksSecret({ id, phase, prompt, attachments, clarification, edited, decision }: Turn): boolean {
  const words = JSON.stringify([prompt, attachments, clarification, edited && decision?.brief]);
  return MAY_BE_SENT_AGAIN.includes(phase) && !typed.has(id) && words.includes(MASK);
}

function sentIn({ prompt, pasted, attachments, clarification, steering, decision, memory, context }: Turn) {
  return { prompt, pasted, attachments, clarification, steering, decision, memory, context };
}
