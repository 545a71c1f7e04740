import type { ViewMessage } from '../../../src/extension/chat/protocol';

/** What a click on a Markdown link does: open a web address or a file, or nothing for any other scheme. */
export function linkTarget(href: string): ViewMessage | null {
  if (/^https?:\/\//i.test(href)) return { type: 'openLink', url: href };
  // Agents link to files as "src/a.ts:12:3" or "src/a.ts#L12".
  const path = /^([^:#?]+)(?::\d+){0,2}(?:#.*)?$/.exec(href)?.[1];
  if (!path || path.startsWith('//')) return null;
  try {
    return { type: 'openFile', path: decodeURIComponent(path) };
  } catch {
    return { type: 'openFile', path };
  }
}
