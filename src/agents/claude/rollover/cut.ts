// A conversation without its old tool output and its reasoning.
import { clip } from '../../../text/clip';
import { countToDrop, type Droppable } from '../../rollover-in-place';
import type { Message, SentBlock, SentMessage, ToolResult, ToolUse } from './engine';

/** Starts the line that stands for a result. */
export const DROPPED = '[PromptPilot dropped this old result';

/** Any other tool's result may be a plan, an answer, a task list, a skill or a subagent's report. */
const BULKY_TOOL = /^(?:Bash|PowerShell|Read|Grep|Glob|Edit|MultiEdit|Write|NotebookEdit|WebFetch|WebSearch|mcp__.+)$/;
const EDIT_TOOL = /Edit$|^Write$/;
/** Reminders that come again by themselves. */
const ROUTINE =
  /<system-reminder>\s*(?:<total_tokens>|The task tools haven't been used|The TodoWrite tool hasn't been used).*?<\/system-reminder>/gs;
const CHARACTERS_PER_TOKEN = 3;
const SMALL_RESULT_LENGTH = 300;
const SMALL_INPUT_LENGTH = 1500;
const INPUT_START_LENGTH = 200;

/** The calls that may go, by id, and whether each was the only one of its reply. */
export type Loose = Map<string, { isAlone: boolean }>;

/**
 * A changed result loses what Claude Code attached to it, which may be the user's steering, a folder's CLAUDE.md or the
 * mode. So a result may go only where its message is seen to hold nothing else.
 */
export function looseCalls(messages: Message[], sent: SentMessage[]): Loose {
  const results = new Map(
    messages.flatMap(({ toolResults = [] }) => toolResults).map((each) => [each.tool_use_id, each]),
  );
  const textOf = ({ type, text, content = '' }: SentBlock): string =>
    type !== 'tool_result' ? (text ?? type) : typeof content === 'string' ? content : content.map(textOf).join('\n');
  const attachedTo = (block: SentBlock): string =>
    textOf(block)
      .replace(results.get(block.tool_use_id ?? '')?.text.trim() ?? '', '')
      .replace(ROUTINE, '')
      .trim();
  const loose: Loose = new Map();
  for (const { role, content } of sent) {
    if (role !== 'user' || content.some(attachedTo)) continue;
    const ids = content.flatMap(({ tool_use_id }) => tool_use_id ?? []);
    for (const id of ids) loose.set(id, { isAlone: ids.length === 1 });
  }
  return loose;
}

interface Item extends Droppable {
  /** What stands for each once it has gone. */
  call: ToolUse;
  result: ToolResult;
}

/** Null if too little would go. */
export function rolledOver(messages: Message[], loose: Loose, isCacheCold: boolean): Message[] | null {
  const calls = new Map(messages.flatMap(({ toolUses }) => toolUses).map((call) => [call.tool_use_id, call]));
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const length = ({ input }: ToolUse, { text }: ToolResult): number => JSON.stringify(input).length + text.length;
  const items = messages.flatMap(({ toolResults = [] }, index) =>
    toolResults.flatMap((whole): Item | [] => {
      const made = calls.get(whole.tool_use_id);
      if (!made || !mayGo(made, whole)) return [];
      const place = loose.get(made.tool_use_id);
      // A changed call becomes a reply of its own, which would part it from the calls made with it.
      const call = place?.isAlone ? shortCall(made) : made;
      const result = place && (call !== made || whole.text.length > SMALL_RESULT_LENGTH) ? lineFor(made, whole) : whole;
      const gain = (length(made, whole) - length(call, result)) / CHARACTERS_PER_TOKEN;
      return {
        call,
        result,
        gain,
        resultTokens: whole.text.length / CHARACTERS_PER_TOKEN,
        isUnseen: index > lastReply,
      };
    }),
  );
  const gone = new Map(items.slice(0, countToDrop(items, isCacheCold)).map((item) => [item.call.tool_use_id, item]));
  if (gone.size === 0) return null;

  function shortened(message: Message): Message {
    const toolUses = message.toolUses.map((call) => gone.get(call.tool_use_id)?.call ?? call);
    const toolResults = message.toolResults?.map((result) => gone.get(result.tool_use_id)?.result ?? result);
    const isSame =
      toolUses.every((call, at) => call === message.toolUses[at]) &&
      (toolResults ?? []).every((result, at) => result === message.toolResults?.[at]);
    return isSame ? message : { role: message.role, text: message.text, toolUses, toolResults };
  }
  // A change voids the signature of every later thinking block, so all of them go. Each is a message of its own.
  return messages.filter(({ role, text, toolUses }) => role === 'user' || text || toolUses.length > 0).map(shortened);
}

/** An error that is not a command's exit may be a refusal, with the user's reason or a constraint in it. */
function mayGo({ tool }: ToolUse, { isError, text }: ToolResult): boolean {
  return BULKY_TOOL.test(tool) && (!isError || text.startsWith('Exit code'));
}

function shortCall(call: ToolUse): ToolUse {
  const isLong = (value: unknown): value is string => typeof value === 'string' && value.length > SMALL_INPUT_LENGTH;
  const entries = Object.entries(call.input);
  if (!entries.some(([, value]) => isLong(value))) return call;
  const short = entries.map(([name, value]) => [
    name,
    isLong(value)
      ? `${clip(value, INPUT_START_LENGTH)} [The call had the rest, which PromptPilot dropped later]`
      : value,
  ]);
  return { tool_use_id: call.tool_use_id, tool: call.tool, input: Object.fromEntries(short) };
}

function lineFor({ tool }: ToolUse, { tool_use_id, isError }: ToolResult): ToolResult {
  const again =
    tool === 'Read' || EDIT_TOOL.test(tool)
      ? 'Read the file if you need it'
      : 'Repeat the call if that is needed and safe';
  return { tool_use_id, isError, text: `${DROPPED}. ${again}.]` };
}
