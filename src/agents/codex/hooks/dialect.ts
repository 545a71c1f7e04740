import { readFileSync } from 'node:fs';
import type { HookDialect, ToolCall } from '../../hooks/dialect';
import { type JsonObject, optionalText, textAt } from '../../hooks/output';
import { claimOutput } from './claim';
import { codexOutput } from './reply';

/** What a Stop hook sends the agent back with. */
const NOT_TYPED = /^\s*<hook_prompt[\s>]/;
const EDITOR_CONTEXT = /^\s*# (?:Context from my IDE|Files mentioned by)[\s\S]*?\n## My request for Codex:\s*/;

export const codexDialect: HookDialect = {
  launchFolderVariable: null,
  pidVariable: null,
  eventVariables: [],
  fieldsOf: (payload, [scope = '']) => ({
    isForeign: false,
    entry: scope,
    promptId: optionalText(payload, 'turn_id'),
    agentPid: null,
    // It takes "ask" for no answer, and runs the call.
    canAsk: false,
  }),
  callOf,
  promptOf: (sent) => ({ text: sent.replace(EDITOR_CONTEXT, ''), isUsers: !NOT_TYPED.test(sent) }),
  hasStarted: ({ threadId }, env) => Boolean(env.CODEX_THREAD_ID) && env.CODEX_THREAD_ID !== threadId,
  hasInherited,
  transcriptLags: false,
  outputOf: (payload, { stateFolder, entry, settings, env, reply }) =>
    claimOutput(stateFolder, payload, entry, env) ? codexOutput(payload, settings, reply) : null,
  exitTrap: null,
};

function callOf(tool: string, { command }: JsonObject): ToolCall | null {
  if (typeof command !== 'string') return null;
  if (tool === 'apply_patch') return { kind: 'patch', patch: command };
  return tool === 'Bash' ? { kind: 'shell', command } : null;
}

/** The event names the subagent's own transcript, which in a fork begins with all that its parent was told. */
function hasInherited(payload: JsonObject, items: string[]): boolean {
  try {
    const history = readFileSync(textAt(payload, 'transcript_path'), 'utf8');
    return items.every((item) => history.includes(JSON.stringify(item).slice(1, -1)));
  } catch {
    return false;
  }
}
