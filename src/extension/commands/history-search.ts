// A quick pick whose search reads from disk. Matches appear as they are found, and the next key ends the search.
import type * as vscode from 'vscode';
import { logError } from '../log';

const SHOW_EVERY_MS = 200;

/** Resolves with the chosen item. `find` gives the line that matched, '' for a match that needs no line, or null. */
export function searchAsTyped<Subject, Item extends vscode.QuickPickItem>(
  picker: vscode.QuickPick<Item>,
  subjects: Subject[] | Promise<Subject[]>,
  find: (subject: Subject, text: string, signal: AbortSignal) => Promise<string | null>,
  itemFor: (subject: Subject) => Item,
): Promise<Item> {
  let running = new AbortController();
  /** Stays pending for a search that finds nothing, or that the next key ends first. */
  let firstMatch: Promise<Item>;

  async function search(text: string, signal: AbortSignal, onMatch: (item: Item) => void): Promise<void> {
    const items: Item[] = [];
    let shownAt = Date.now();
    // Enter must not take a session that only the earlier text matched.
    Object.assign(picker, { busy: true, keepScrollPosition: true, items: [] });
    for (const subject of await subjects) {
      const found = await find(subject, text, signal);
      if (signal.aborted) return;
      if (found === null) continue;
      const item = { ...itemFor(subject), detail: asText(found) || undefined, alwaysShow: true };
      items.push(item);
      onMatch(item);
      if (Date.now() - shownAt < SHOW_EVERY_MS) continue;
      picker.items = [...items];
      shownAt = Date.now();
    }
    if (!signal.aborted) Object.assign(picker, { busy: false, items });
  }

  function restart(): void {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    firstMatch = new Promise((resolve) => {
      search(picker.value.trim(), signal, resolve).catch((error) => signal.aborted || logError(error));
    });
  }
  picker.onDidChangeValue(restart);
  picker.onDidHide(() => running.abort());
  restart();
  // Enter can come before the search has shown anything.
  return new Promise((resolve) =>
    picker.onDidAccept(async () => resolve(picker.selectedItems[0] ?? (await firstMatch))),
  );
}

/** The editor would draw "$(name)" as an icon. */
export function asText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
