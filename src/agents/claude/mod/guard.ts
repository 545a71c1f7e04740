// On a machine with managed settings, and with a Team or Enterprise login, Claude Code puts a guard before a user's mods.
// It passes the `classic.*` events and `skill.prompt` by them. So our command would carry its placeholder in place of
// the message, and a dialog can be answered only in the terminal.

let hasSeenClassicEvent = false;

export function noteClassicEvent(): void {
  hasSeenClassicEvent = true;
}

export function isGuarded(): boolean {
  return !hasSeenClassicEvent;
}
