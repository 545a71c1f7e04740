const SAVED_OUTPUT = /\[PromptPilot shortened [^\n]{0,1200}?outputs[\\/]+([0-9a-z]+-[0-9a-z]+)\.txt/g;

/** The line that tells the agent where the raw text is. The path must be `…/outputs/<id>.txt`. */
export function noticeFor(savedPath: string): string {
  return `[PromptPilot shortened this output. Original: ${savedPath}]`;
}

/** Ids of the saved outputs whose notice is in `text`, which may be JSON-escaped. */
export function noticedOutputs(text: string): string[] {
  return [...text.matchAll(SAVED_OUTPUT)].flatMap(([, id]) => id ?? []);
}
