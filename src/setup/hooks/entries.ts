// Our entries in an agent's configuration. Both agents use the layout `hooks.<event>[group].hooks[handler]`.
import type { Node } from 'jsonc-parser';
import { type HookEntry, type HookGroup, type HookRole, roleOf } from '../../agents/hooks/runtime';
import { append, isEmpty, member, parseDocument, remove, replaceValue } from './json';

/** One of our handlers where it stands in a file. */
interface FoundEntry {
  role: HookRole;
  event: string;
  command: string;
  group: Node;
  handler: Node;
}

export function hasEntries(text: string): boolean {
  return ourEntries(text).length > 0;
}

/** Gives back the same text when the entries are already right. Throws if the text cannot be edited safely. */
export function withEntries(text: string, entries: HookEntry[]): string {
  return entries.reduce(withEntry, isBlank(text) ? `${text}{}\n` : text);
}

export function groupOf({ matcher, handler }: HookEntry): HookGroup {
  return { ...(matcher && { matcher }), hooks: [handler] };
}

/** Corrects one thing at a time, where it stands, because each edit moves everything after it. */
function withEntry(text: string, entry: HookEntry): string {
  const found = ourEntries(text).find(({ event, role }) => event === entry.event && role === entry.role);
  if (!found) return withGroup(text, entry.event, groupOf(entry));
  const { group, handler } = found;
  if ((member(group, 'matcher')?.value || null) !== entry.matcher) {
    // The matcher of a group that we share is the user's.
    const edited = isAlone(handler) ? withMember(text, group, 'matcher', entry.matcher) : remove(text, handler);
    return withEntry(edited, entry);
  }
  const wrong = Object.entries(entry.handler).find(([key, value]) => member(handler, key)?.value !== value);
  return wrong ? withEntry(withMember(text, handler, ...wrong), entry) : text;
}

function withMember(text: string, object: Node, key: string, value: unknown): string {
  const old = member(object, key);
  if (!old) return append(text, object, key, value);
  return value === null ? remove(text, old) : replaceValue(text, old, value);
}

function isAlone(handler: Node): boolean {
  return handler.parent?.children?.length === 1;
}

/** Also drops the lists that this leaves empty, unless `original`, the file before installing, had them. */
export function withoutEntries(text: string, original: string | null): string {
  const [entry] = ourEntries(text);
  if (!entry) return text;
  let edited = remove(text, isAlone(entry.handler) ? entry.group : entry.handler);
  for (const path of [['hooks', entry.event], ['hooks']]) {
    const container = valueAt(edited, path);
    const wasThere = original !== null && !isBlank(original) && valueAt(original, path);
    if (container && isEmpty(edited, container) && !wasThere) edited = remove(edited, container);
  }
  return withoutEntries(edited, original);
}

/** New groups go last: Codex forgets the approval of every group whose position changes. */
function withGroup(text: string, event: string, group: object): string {
  const root = parseDocument(text);
  const hooks = member(root, 'hooks');
  if (!hooks) return append(text, root, 'hooks', { [event]: [group] });
  if (hooks.type !== 'object') throw new Error('"hooks" must be an object');
  const groups = member(hooks, event);
  if (!groups) return append(text, hooks, event, [group]);
  if (groups.type !== 'array') throw new Error(`"hooks.${event}" must be a list`);
  return append(text, groups, null, group);
}

function ourEntries(text: string): FoundEntry[] {
  const hooks = isBlank(text) ? undefined : valueAt(text, ['hooks']);
  const events = hooks?.type === 'object' ? (hooks.children ?? []) : [];
  return events.flatMap(({ children: [name, groups] = [] }) =>
    elementsOf(groups).flatMap((group) =>
      elementsOf(member(group, 'hooks')).flatMap((handler): FoundEntry[] => {
        const command = member(handler, 'command')?.value;
        const role = roleOf(command);
        return role ? [{ role, event: name?.value, command, group, handler }] : [];
      }),
    ),
  );
}

function valueAt(text: string, path: string[]): Node | undefined {
  return path.reduce<Node | undefined>(member, parseDocument(text));
}

function elementsOf(list: Node | undefined): Node[] {
  return list?.type === 'array' ? (list.children ?? []) : [];
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** Whether the entries enforce and record as they are, although `wanted` has more or wider ones. */
export function areEnough(text: string, wanted: HookEntry[]): boolean {
  const found = ourEntries(text);
  const has = (role: HookRole, event: string) => found.some((entry) => entry.role === role && entry.event === event);
  const isWanted = ({ event, command }: FoundEntry) =>
    wanted.some((entry) => entry.event === event && entry.handler.command === command);
  return found.every(isWanted) && has('check', 'PreToolUse') && has('turn', 'UserPromptSubmit') && has('turn', 'Stop');
}
