/** What a family may know about the call, and how it owns up to what it drops. */
export interface Job {
  command: string;
  /** The literal parts of the search pattern, in lower case. Empty unless the command searches. */
  searchTerms: string[];
  /** Bytes that the agent will show. While the lines fit, only known noise is dropped. */
  room: number;
  /** Adds to the closing note. `what` completes "left out: 12 lines of …". */
  leaveOut(what: string, lines: number): void;
}

/** One kind of output. Several families work on the same output in turn, so each keeps every line it does not know. */
export interface Family {
  name: string;
  /** Tested once, against the whole text or what is left of it. The family runs only if it matches. */
  sign: RegExp;
  shorten(lines: string[], job: Job): string[];
}
