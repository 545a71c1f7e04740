import { sliceWhole } from '../../text/clip';
import type { Activity } from '../activity';
import { newsReader, type OnEvent, originOf } from '../events';
import { doingIn, type ObservedTurn } from '../observed-turn';
import type { AgentId } from '../turn';

export interface Observer {
  onEvent?: OnEvent;
  onActivity?(activity: Activity): void;
}

const MAX_TEXT_LENGTH = 4000;

/** Each call of the result tells the observer what has changed. `live` is what is known ahead of the transcript. */
export function reporterFor(agent: AgentId, observer: Observer): (turn: ObservedTurn, live: Partial<Activity>) => void {
  const newsIn = newsReader(agent);
  let wasWaiting: boolean | undefined;
  let reported = '';
  return (turn, live) => {
    const text = live.text || turn.lastMessage || '';
    const activity: Activity = {
      doing: live.doing ?? doingIn(turn),
      text: sliceWhole(text, text.length - MAX_TEXT_LENGTH),
      waiting: live.waiting ?? null,
      retry: live.retry ?? null,
    };
    const json = JSON.stringify(activity);
    if (json !== reported) observer.onActivity?.(activity);
    reported = json;

    for (const event of newsIn(turn)) observer.onEvent?.(event);
    const isWaiting = activity.waiting !== null;
    if (isWaiting !== wasWaiting) observer.onEvent?.({ ...originOf(agent, turn), kind: 'waiting', isWaiting });
    wasWaiting = isWaiting;
  };
}
