// The part of Claude Code's API for mods that we use. It writes the whole into `.claude-plugin/types` of a launch's plugin.
import type { Decision } from '../channel/letters';
import type { ASIDE_VARIABLE } from '../hooks/config';
import type { Engine as TypedEngine, Verdict } from '../typed/engine';

export interface RateLimit {
  percentUsed: number;
}

export interface Submitted {
  drop?: string;
  text?: string;
  context?: string[];
}

export type Engine = TypedEngine & {
  agent: {
    list(): Promise<{ taskStatus?: string }[]>;
    call(call: { tool: 'ExitPlanMode'; input: object }): Promise<unknown>;
  };
  command: {
    list(): Promise<{ name: string }[]>;
    run(command: { command: string; args?: string }): Promise<Submitted>;
  };
  config: { list(): Promise<{ key: string; options?: string[] }[]> };
  env: { set(name: typeof ASIDE_VARIABLE, value: string | undefined): Promise<void> };
  fs: { list(folder: string): Promise<{ name: string }[]> };
  process: {
    run(argv: string[], options: { env: Record<string, string>; stdin: string }): Promise<unknown>;
    open(options: { argv: string[] }): Promise<{ token: string }>;
    read(process: { token: string }): Promise<{ stream?: string }>;
    close(process: { token: string }): Promise<unknown>;
  };
  prompt: { submit(prompt: { text: string; asUser: true; wait?: boolean }): Promise<Submitted> };
  session: {
    info(): Promise<{ promptId: string; state: { status: string; waitingFor?: string } }>;
    model(): Promise<string>;
    usage(): Promise<{ rateLimits: RateLimit[] }>;
  };
  state: { get(ref: { plugin: 'engine'; key: 'mode' }): Promise<{ value?: string }> };
  tool: { call(call: { tool: 'TaskStop'; task_id: string }): Promise<unknown> };
  turn: { abort(turn: { turnId: string }): Promise<void> };
};

/** `agentId` is set in a subagent. */
export interface Events {
  'session.start': object;
  'session.state': { status: string };
  'session.append': { message: { name?: string } };
  'prompt.submit': { origin: { kind: string }; turnId?: string };
  'skill.prompt': { skill: string };
  'turn.start': { turnId: string; agentId?: string; text?: string };
  'turn.complete': { turnId: string };
  'tool.call': { tool: string; tool_use_id: string } & ToolInput;
  'tool.run': { tool_use_id: string };
  'state.set': { value: string };
  'classic.SessionStart': { source: string };
  'classic.PermissionRequest': {
    tool_name: string;
    agent_id?: string;
    tool_input?: ToolInput;
    permission_suggestions?: unknown[];
  };
  'classic.UserPromptSubmit': { session_id: string; prompt: string; permission_mode: string };
}

export type ToolInput = Partial<Record<'command' | 'file_path' | 'pattern' | 'url' | 'description', unknown>>;

interface Results {
  'classic.UserPromptSubmit': Verdict;
  'classic.PermissionRequest': { decision?: Decision } | undefined;
  'skill.prompt': { text: string };
  'tool.call': { result?: { backgroundTaskId?: string } };
}

type Result<Name> = Name extends keyof Results ? Results[Name] : unknown;
export type Next<Name extends keyof Events> = ((e: Events[Name]) => Promise<Result<Name>>) & { signal: AbortSignal };
type Hook<Name extends keyof Events> = (
  $: Engine,
  e: Events[Name],
  next: Next<Name>,
) => Result<Name> | Promise<Result<Name>>;

/** A piece of the model's reply. */
export interface Chunk {
  kind: string;
  text: string;
}

type Step = { agentId?: string };
type StepHook = (
  $: Engine,
  e: Step,
  next: (e: Step) => AsyncIterable<Chunk> & { result: Promise<unknown> },
) => AsyncGenerator<Chunk, unknown>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(name: Name, matcher: Record<string, string>, hook: Hook<Name>): void;
  (name: 'turn.step', hook: StepHook): void;
}
