import { sliceWhole } from '../../text/clip';
import type { Activity } from '../activity';
import { doingIn, editedIn, type ObservedTurn } from '../observed-turn';
import type { Taken } from '../turn';

export interface Observer {
  onTaken?(taken: Taken): void;
  onActivity?(activity: Activity): void;
}

const MAX_TEXT_LENGTH = 4000;

/** Each call of the result tells the observer what has changed. `live` is what is known ahead of the transcript. */
export function reporterFor(observer: Observer): (turn: ObservedTurn, live: Partial<Activity>) => void {
  let isTaken = false;
  let reported = '';
  return (turn, live) => {
    if (!isTaken && turn.prompt !== null && turn.threadId) {
      isTaken = true;
      observer.onTaken?.({ threadId: turn.threadId, promptId: turn.promptId });
    }
    const text = live.text || turn.lastMessage || '';
    const activity: Activity = {
      doing: live.doing ?? doingIn(turn),
      files: editedIn(turn),
      text: sliceWhole(text, text.length - MAX_TEXT_LENGTH),
      waiting: live.waiting ?? null,
      retry: live.retry ?? null,
      steering: [...turn.steering],
    };
    const json = JSON.stringify(activity);
    if (json !== reported) observer.onActivity?.(activity);
    reported = json;
  };
}
