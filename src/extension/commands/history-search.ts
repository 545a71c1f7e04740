// A quick pick whose search reads from disk. Matches appear as they are found, and the next key ends the search.
import type * as vscode from 'vscode';
import { logError } from '../log';

const SHOW_EVERY_MS = 200;

/** `find` gives the line that matched, '' for a match that needs no line, or null. */
export function searchAsTyped<Subject, Item extends vscode.QuickPickItem>(
  picker: vscode.QuickPick<Item>,
  subjects: Subject[],
  find: (subject: Subject, text: string, signal: AbortSignal) => Promise<string | null>,
  itemFor: (subject: Subject) => Item,
): void {
  let running = new AbortController();

  async function search(text: string, signal: AbortSignal): Promise<void> {
    const items: Item[] = [];
    let shownAt = Date.now();
    // Enter must not take a session that only the earlier text matched.
    Object.assign(picker, { busy: true, keepScrollPosition: true, items: [] });
    for (const subject of subjects) {
      const found = await find(subject, text, signal);
      if (signal.aborted) return;
      if (found === null) continue;
      items.push({ ...itemFor(subject), detail: asText(found) || undefined, alwaysShow: true });
      if (Date.now() - shownAt < SHOW_EVERY_MS) continue;
      picker.items = [...items];
      shownAt = Date.now();
    }
    Object.assign(picker, { busy: false, items });
  }

  function restart(): void {
    running.abort();
    running = new AbortController();
    search(picker.value.trim(), running.signal).catch(logError);
  }
  picker.onDidChangeValue(restart);
  picker.onDidHide(() => running.abort());
  restart();
}

/** The editor would draw "$(name)" as an icon. */
export function asText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
