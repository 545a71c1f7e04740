// Which of a launch's turns were ours, which were typed, and which have been reported.
import type { Acknowledgement } from '../channel';
import { failure } from '../launch';
import { digestOf } from '../message';
import { newObservedTurn, type ObservedTurn, outcomeOf } from '../observed-turn';
import type { AgentOutcome } from '../turn';
import { type FollowUp, type TerminalHandle, waitsForChannel } from './handle';
import { type Progress, type RunFiles, saveProgress } from './run-folder';

/** A turn whose outcome somebody awaits. */
export interface OpenTurn {
  /** For a follow-up this is an empty stand-in until the transcript shows the turn. */
  record: ObservedTurn;
  outcome: Promise<AgentOutcome>;
  deliver(outcome: AgentOutcome): void;
  /** Each reports the turn's activity to one observer. */
  reporters: (() => void)[];
}

/** A message that went, or is going, through the channel. */
interface SentTurn extends OpenTurn {
  followUp: FollowUp;
  promptId: string | null;
  stage: 'sending' | 'sending-command' | 'sent';
  isFound: boolean;
  /** Since when an idle agent's transcript should have shown this turn. */
  awaitedSince: number;
}

/** A message that an idle agent's transcript does not show by now never became a turn. */
const MISSING_MS = 5000;

export function trackTurns(
  { handle, files, progress }: { handle: TerminalHandle; files: RunFiles; progress: Progress },
  records: readonly [ObservedTurn, ...ObservedTurn[]],
) {
  const open = new Set<OpenTurn>();
  const known = new Set<ObservedTurn>(waitsForChannel(handle) ? [] : [records[0]]);
  const launched = openTurn(records[0]);
  let sent: SentTurn | null = null;

  if (progress.outcome) launched.deliver(progress.outcome);
  else if (!waitsForChannel(handle)) open.add(launched);
  if (handle.followUp) resume(handle.followUp);

  function track(followUp: FollowUp, stage: SentTurn['stage']): SentTurn {
    const search = { promptId: null, isFound: false, awaitedSince: Date.now() };
    sent = { ...openTurn(newObservedTurn(followUp.sentAt)), followUp, stage, ...search };
    open.add(sent);
    return sent;
  }

  function resume(followUp: FollowUp): SentTurn {
    const turn = track(followUp, 'sent');
    const saved = progress.followUp?.id === followUp.id ? progress.followUp : null;
    turn.promptId = saved?.promptId ?? null;
    if (saved?.outcome) {
      open.delete(turn);
      turn.deliver(saved.outcome);
    }
    return turn;
  }

  async function close(turn: OpenTurn, outcome: AgentOutcome): Promise<void> {
    if (turn === launched) progress.outcome = outcome;
    if (turn === sent) progress.followUp = { id: sent.followUp.id, promptId: sent.promptId, outcome };
    progress.reportedUpTo = Math.max(progress.reportedUpTo, turn.record.startedAt);
    await saveProgress(files, progress).finally(() => {
      open.delete(turn);
      turn.deliver(outcome);
    });
  }

  return {
    open,
    awaitsFirstMessage: waitsForChannel(handle) && !handle.followUp,
    expect: (followUp: FollowUp, isCommand: boolean) => track(followUp, isCommand ? 'sending-command' : 'sending'),

    /** The receipt knows it before the transcript does. */
    latestPromptId(): string | null {
      const latest = [...open].at(-1);
      return latest?.record.promptId ?? (latest === sent ? sent.promptId : null);
    },

    ownTurn(followUp: FollowUp | undefined): OpenTurn {
      if (!followUp) return launched;
      return sent?.followUp.id === followUp.id ? sent : resume(followUp);
    },

    /** The transcript outranks the channel: a message that it shows was taken, whatever the receipt says. */
    async acknowledge(turn: SentTurn, receipt: Acknowledgement, threadId: string | null): Promise<Acknowledgement> {
      Object.assign(turn, { stage: 'sent', awaitedSince: Date.now() });
      if (turn.isFound || receipt.kind === 'taken') {
        turn.promptId = receipt.kind === 'taken' ? receipt.promptId : turn.record.promptId;
        progress.followUp = { id: turn.followUp.id, promptId: turn.promptId, outcome: null };
        await saveProgress(files, progress).catch(() => {});
        return { kind: 'taken', promptId: turn.promptId ?? '' };
      }
      if (receipt.kind === 'refused') open.delete(turn);
      else if (receipt.kind === 'rejected') await close(turn, { ...failure(receipt.reason), threadId });
      else await close(turn, { ...outcomeOf([], 'finished'), threadId, lastMessage: receipt.text, taken: true });
      return receipt;
    },

    findSent(isAgentIdle: boolean): void {
      const turn = sent;
      if (!turn || turn.isFound || !open.has(turn)) return;
      const record = records.find((candidate) => !known.has(candidate) && isRecordOf(turn, candidate));
      if (record) {
        known.add(record);
        Object.assign(turn, { record, isFound: true });
      } else if (turn.stage !== 'sent' || (!isAgentIdle && open.size === 1)) turn.awaitedSince = Date.now();
      else if (Date.now() - turn.awaitedSince > MISSING_MS) turn.record.end = 'interrupted';
    },

    /** Opens the turns that have begun without us. */
    takeTyped(): OpenTurn[] {
      // The transcript may spell a command otherwise, so only the receipt tells its turn from a typed one.
      if (sent?.stage === 'sending-command') return [];
      const isNew = (record: ObservedTurn) => record.prompt !== null && record.startedAt > progress.reportedUpTo;
      const typed = records.filter((record) => !known.has(record) && isNew(record)).map(openTurn);
      for (const turn of typed) {
        known.add(turn.record);
        open.add(turn);
      }
      return typed;
    },

    async deliverEnded(conclude: (record: ObservedTurn) => AgentOutcome | null): Promise<void> {
      for (const turn of open) {
        const outcome = turn === sent && sent.stage !== 'sent' ? null : conclude(turn.record);
        if (outcome) await close(turn, outcome);
      }
    },
  };
}

function openTurn(record: ObservedTurn): OpenTurn {
  let deliver: OpenTurn['deliver'] = () => {};
  const outcome = new Promise<AgentOutcome>((resolve) => {
    deliver = resolve;
  });
  return { record, outcome, deliver, reporters: [] };
}

/** Without a receipt, as after a reload or a channel's fault, the turn is known by its text. */
function isRecordOf({ followUp, promptId }: SentTurn, record: ObservedTurn): boolean {
  if (promptId !== null && record.promptId === promptId) return true;
  const isLater = (record.takenAt ?? 0) >= followUp.sentAt;
  return record.prompt !== null && isLater && digestOf(record.prompt) === followUp.digest;
}
