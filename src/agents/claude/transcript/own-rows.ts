import type { Row } from './rows';
import { isAtRest, type LiveStatus } from './storage';

/** Our status can trail our own rows, but not by this much. */
const PATIENCE_MS = 1500;
const PROMPT_TO_ROW_MS = 500;

/** A quick turn can come and go with no change of status, but it still sets `promptedAt`. */
function wasResting(status: LiveStatus | null, at: number): boolean {
  if (!status || !isAtRest(status) || status.statusUpdatedAt >= at) return false;
  const { promptedAt, statusUpdatedAt } = status;
  return !(promptedAt > statusUpdatedAt && promptedAt <= at && at - promptedAt < PROMPT_TO_ROW_MS);
}

/** Null for a row that does not tell, or is older than our process. */
function hasOurEntrypoint(row: Row, status: LiveStatus | null): boolean | null {
  if (!('entrypoint' in row) || !row.entrypoint || !status || row.timestamp < status.startedAt) return null;
  return row.entrypoint === status.entrypoint;
}

/**
 * Another Claude Code can resume our thread, and then writes to the same transcript. One that was started in another
 * way, as by a script, shows in its rows. Another terminal does not. While there is such a rival, work that begins
 * as our process rests is held back, and dropped unless our status soon shows that it was ours.
 */
export function keepOwnRows(take: (row: Row) => void) {
  let status: LiveStatus | null = null;
  let isShared = false;
  let held: { at: number; seenAt: number; rows: Row[] } | null = null;
  let followsOwnPrompt = true;
  /** Null until a row has agreed with our status, so that a release in which they differ loses no turn. */
  let isOurKind: boolean | null = null;

  return {
    take(row: Row): void {
      const agrees = hasOurEntrypoint(row, status);
      if (agrees || isOurKind !== null) isOurKind = agrees ?? isOurKind;
      if (isOurKind === false) return;
      if (row.type === 'user' && (row.turnOrigin ?? row.permissionMode)) {
        followsOwnPrompt = !isShared || !wasResting(status, row.timestamp);
        held = followsOwnPrompt ? null : { at: row.timestamp, seenAt: Date.now(), rows: [] };
      }
      if (followsOwnPrompt || (!held && row.type !== 'assistant')) take(row);
      else if (held && Date.now() - held.seenAt < PATIENCE_MS) held.rows.push(row);
    },
    /** Call before each read. */
    update(latest: LiveStatus | null, hasRival: boolean): void {
      [status, isShared] = [latest, hasRival];
      if (!held || wasResting(latest, held.at)) return;
      followsOwnPrompt =
        latest !== null && latest.promptedAt <= held.at && latest.statusUpdatedAt - held.seenAt < PATIENCE_MS;
      if (followsOwnPrompt) held.rows.forEach(take);
      held = null;
    },
  };
}
