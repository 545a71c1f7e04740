/** `/review` or `/plugin:name args`, but not a path such as `/etc/hosts`. */
export function isSlashCommand(prompt: string): boolean {
  return /^\/[a-z][\w:-]*(?:\s|$)/i.test(prompt.trimStart());
}

/** The agents' commands that are no work on the project, so that "it" in the next prompt cannot mean them. */
export function isHousekeeping(prompt: string): boolean {
  return /^\s*\/(clear|compact|context|cost|help|model|status|usage)(\s|$)/.test(prompt);
}
