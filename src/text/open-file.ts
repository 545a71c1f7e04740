/** Whether a prompt points at code that only the user's editor shows, as "this function" does. */
export const pointsAtOpenFile = (prompt: string): boolean =>
  /\b(?:this|current|open) (?:file|function|class|component|module|test)\b/i.test(prompt);
