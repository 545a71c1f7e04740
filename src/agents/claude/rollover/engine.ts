// The part of Claude Code's API for mods that the rollover uses.

export interface ToolUse {
  tool_use_id: string;
  tool: string;
  input: Record<string, unknown>;
  /** Of its result, once it has one. */
  text?: string;
  isError?: true;
}

export interface ToolResult {
  tool_use_id: string;
  text: string;
  isError: boolean;
}

/** With its `handle` a message stays as Claude Code has it. Without, it is built from the other members. */
export interface Message {
  role: 'user' | 'assistant';
  text: string;
  toolUses: ToolUse[];
  toolResults?: ToolResult[];
  handle?: string;
}

/** A message as it is sent, with the reminders, steering and rules that Claude Code has attached to it. */
export interface SentMessage {
  role: 'user' | 'assistant';
  content: SentBlock[];
}

export interface SentBlock {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | SentBlock[];
}

type Variable = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW' | 'CLAUDE_AUTOCOMPACT_PCT_OVERRIDE';

export interface Engine {
  agent: { list(): Promise<{ taskStatus?: string }[]> };
  env: {
    get(name: Variable): Promise<string | undefined>;
    set(name: Variable, value: string | undefined): Promise<unknown>;
  };
  fs: { read(path: string): Promise<string> };
  session: {
    id(): Promise<string>;
    version(): Promise<{ version: string }>;
    messages(): Promise<Message[]>;
    messages(form: { as: 'api' }): Promise<SentMessage[]>;
    usage(): Promise<{ context: { tokens?: number }; promptCache?: { isWarm: boolean; expiresAt?: number } }>;
  };
  tool: { call(call: { tool: 'Read'; file_path: string }): Promise<unknown> };
}

/** `agentId` is set in a subagent, which the classic events spell `agent_id`. */
export interface Events {
  'classic.PostToolBatch': { agent_id?: string };
  'session.compact': { trigger: string; agentId?: string; messages: Message[] };
  'tool.call': { tool: string; agentId?: string; file_path?: unknown };
  'tool.describe': { tool: string };
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string };
}

type Step = { agentId?: string };

export interface On {
  <Name extends keyof Events>(
    name: Name,
    hook: ($: Engine, e: Events[Name], next: (e: Events[Name]) => Promise<object>) => Promise<object>,
  ): void;
  (
    name: 'turn.step',
    hook: (
      $: Engine,
      e: Step,
      next: (e: Step) => AsyncIterable<unknown> & { result: Promise<unknown> },
    ) => AsyncGenerator<unknown, unknown>,
  ): void;
}
