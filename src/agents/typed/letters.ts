// What the reader of a typed prompt and the agent that it was typed in agree on. A mod takes this in, so it imports nothing.
//
// Before the prompt's hook runs, the agent writes `<thread>.offer`. A hook that starts a reader takes the offer by making
// the folder `<offer's id>`, the line. The reader puts `<n>.letter` there and gets `<n>.reply`, and removes the line last.

export interface Offer {
  id: string;
  /** Somebody is there to answer, and the agent has nothing that we cannot see, such as an image. */
  canAsk: boolean;
  hasEarlierTurns: boolean;
}

/** In a line whose prompt is held until a `question` or a `release`. The agent removes it if the user takes the prompt back. */
export const HELD_FILE = 'held';

export type Letter =
  /** The reply is the JSON of the agent's result. */
  | { kind: 'complete'; request: object }
  /** The reply is the user's answer. */
  | { kind: 'question'; question: string; options: string[] }
  /** The reply is not null if the context has gone with the prompt. */
  | { kind: 'release'; context: string | null };

export type Reply = string | null;
