// What of a turn is stored with its secrets masked.
import { maskStored } from '../workspace/known-secrets';
import type { Turn } from './turn';

/**
 * A prompt from the editor stays as typed until its turn has finished, so that it can be sent again. Its secrets are
 * known from the start, and are masked in all else. Paths, ids and constraints keep their exact words.
 */
export function maskedTurn(stateFolder: string, turn: Turn): Turn {
  const { prompt, pasted, attachments, clarification, steering, decision, memory, context } = turn;
  const { lastMessage, error, notes, warnings, verify, checks, changes, run } = turn;
  const { sent, own, subjects, prompts, checkRuns, ...others } = maskStored(stateFolder, {
    sent: { prompt, pasted, attachments, clarification, steering, decision, memory, context },
    own: turn.ownLength === undefined ? undefined : prompt.slice(0, turn.ownLength),
    subjects: changes?.commits.map(({ subject }) => subject) ?? [],
    checkRuns: run?.checkRuns ?? [],
    prompts: run?.prompts ?? [],
    ...{ lastMessage, error, notes, warnings, verify, checks },
  });
  const commits = changes?.commits.map((commit, at) => ({ ...commit, subject: subjects[at] ?? '' })) ?? [];
  const maySendAgain = turn.source === 'editor' && turn.phase !== 'finished';
  return {
    ...turn,
    ...(!maySendAgain && { ...sent, ownLength: own?.length }),
    ...others,
    run: run && { ...run, prompts, checkRuns },
    changes: changes && { ...changes, commits },
  };
}
