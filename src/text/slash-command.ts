/** `/review` or `/plugin:name args`, but not a path such as `/etc/hosts`. */
export function isSlashCommand(prompt: string): boolean {
  return /^\/[a-z][\w:-]*(?:\s|$)/i.test(prompt.trimStart());
}
