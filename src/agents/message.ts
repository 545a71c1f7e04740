import { createHash } from 'node:crypto';
import type { Driver } from './driver';
import type { AgentRequest } from './turn';

/** The task, unchanged, then the context. A slash command gets none, as it would take it for its arguments. */
export function messageFor({ task, cwd, context, slashCommand, images = [] }: AgentRequest, driver: Driver): string {
  const mentions = [...(driver.missedMentions?.(task, cwd) ?? []), ...driver.imageMentions(images)];
  if (slashCommand) return [task, ...mentions].join(' ');
  const message = [task, ...mentions, ...(context ? [context] : [])].join('\n\n');
  return driver.takesAsCommand(message) ? `Task: ${message}` : message;
}

/** Sent in place of a message that cannot be handed over directly. */
export function mentionOf(promptFile: string): string {
  return `My message is in the file ${promptFile} . Read all of it, then act on it as if I had typed it here.`;
}

/** White space is left out because agents normalise line ends. */
export function digestOf(message: string): string {
  return createHash('sha256').update(message.replace(/\s+/g, '')).digest('hex');
}
