import type { ViewMessage } from '../../../src/extension/chat/protocol';

/** What a click on a Markdown link does: open a web address or a file, or nothing for any other scheme. */
export function linkTarget(href: string): ViewMessage | null {
  if (/^https?:\/\//i.test(href)) return { type: 'openLink', url: href };
  // Agents link to files as "src/a.ts:12:3" or "src/a.ts#L12".
  const [, path, afterColon, afterMark] = /^([^:#?]+)(?::(\d+)(?::\d+)?)?(?:#(?:L(\d+))?.*)?$/.exec(href) ?? [];
  if (!path || /^[/\\]{2}/.test(decoded(path))) return null;
  const line = Number(afterColon ?? afterMark);
  return { type: 'openFile', path: decoded(path), ...(line > 0 && { line }) };
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
