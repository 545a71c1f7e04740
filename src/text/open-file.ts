/** Whether a prompt points at code that only the user's editor shows, as "this function" does. */
export const pointsAtOpenFile = (prompt: string): boolean =>
  /\b(?:this|current|open) (?:file|function|method|class|component|module|test|line)\b/i.test(prompt);
