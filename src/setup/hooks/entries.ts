// Our entries in an agent's configuration. Both agents use the layout `hooks.<event>[group].hooks[handler]`.
import type { Node } from 'jsonc-parser';
import { type HookConfig, isOurCommand } from '../../agents/hooks/runtime';
import { append, isEmpty, member, parseDocument, remove, replaceValue } from './json';

type Events = HookConfig['events'];

/** Part of what the user approves in Codex, so changing it makes everyone approve again. */
const TIMEOUT_SECONDS = 20;

interface Entry {
  event: string;
  group: Node;
  handler: Node;
  command: Node;
}

export function hasEntries(text: string): boolean {
  return !isBlank(text) && ourEntries(text).length > 0;
}

/** Gives back the same text when the entries are already right. Throws if the text cannot be edited safely. */
export function withEntries(text: string, events: Events, command: string): string {
  let edited = isBlank(text) ? `${text}{}\n` : text;
  for (const [event, matcher] of Object.entries(events)) {
    const existing = ourEntries(edited).find((entry) => entry.event === event);
    const group = { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] };
    if (!existing) edited = withGroup(edited, event, group);
    else if (existing.command.value !== command) edited = replaceValue(edited, existing.command, command);
  }
  return edited;
}

/** Also drops the lists that this leaves empty, unless `original`, the file before installing, had them. */
export function withoutEntries(text: string, original: string | null): string {
  const [entry] = ourEntries(text);
  if (!entry) return text;
  const isAlone = entry.handler.parent?.children?.length === 1;
  let edited = remove(text, isAlone ? entry.group : entry.handler);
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

function ourEntries(text: string): Entry[] {
  const hooks = valueAt(text, ['hooks']);
  const events = hooks?.type === 'object' ? (hooks.children ?? []) : [];
  return events.flatMap(({ children: [name, groups] = [] }) =>
    elementsOf(groups).flatMap((group) =>
      elementsOf(member(group, 'hooks')).flatMap((handler) => {
        const command = member(handler, 'command');
        return command && isOurCommand(command.value) ? [{ event: name?.value, group, handler, command }] : [];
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
