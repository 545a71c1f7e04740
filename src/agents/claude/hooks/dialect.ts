import { basename, dirname } from 'node:path';
import type { Environment } from '../../../workspace/state-folder';
import type { HookDialect, ToolCall } from '../../hooks/dialect';
import { isObject, type JsonObject, optionalText } from '../../hooks/output';
import { claudeOutput } from './reply';
import { readTrap, setTrap, TRAP_MODE } from './trap';

/** Claude Code sends these as prompts too, and nothing else in the event tells them from the user's. */
const NOT_TYPED =
  /^\s*<\\?(?:task-notification|cross-session-message|agent-message|teammate-message|system-reminder|system-note|wake|relay|channel)[\s>]/;
const EDITOR_CONTEXT = /^(?:\s*<(ide_\w+)>[\s\S]*?<\/\1>\s*)+/;

export const claudeDialect: HookDialect = {
  // Its hooks follow the agent's `cd`.
  launchFolderVariable: 'CLAUDE_PROJECT_DIR',
  pidVariable: 'CLAUDE_PID',
  eventVariables: ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_CODE_SESSION_ID', 'CLAUDE_ENV_FILE'],
  fieldsOf: (payload, _args, env) => ({
    isForeign: !isFromClaudeCode(payload, env),
    entry: env.CLAUDE_PLUGIN_ROOT ? 'launch' : 'settings',
    promptId: optionalText(payload, 'prompt_id'),
    agentPid: env.CLAUDE_PID ? Number(env.CLAUDE_PID) : null,
    // `claude --print` denies what a hook asks about.
    canAsk: env.CLAUDE_CODE_ENTRYPOINT !== 'sdk-cli',
  }),
  callOf,
  askedBy,
  promptOf: (sent) => ({ text: sent.replace(EDITOR_CONTEXT, ''), isUsers: !NOT_TYPED.test(sent) }),
  // It marks its own hooks as it marks its commands.
  hasStarted: ({ isOwn }, env) => !isOwn && Boolean(env.CLAUDE_CODE_CHILD_SESSION),
  hasInherited: (payload) => payload.agent_type === 'fork',
  // It writes in batches, a tenth of a second apart.
  transcriptLags: true,
  outputOf: (payload, { reply }) => claudeOutput(payload, reply),
  exitTrap: { command: TRAP_MODE, set: setTrap, read: readTrap },
};

function isFromClaudeCode({ session_id: id, transcript_path: path }: JsonObject, env: Environment): boolean {
  if (id === env.CLAUDE_CODE_SESSION_ID) return true;
  return (
    typeof path === 'string' && basename(path) === `${id}.jsonl` && basename(dirname(dirname(path))) === 'projects'
  );
}

function askedBy({ plan, questions }: JsonObject): string | null {
  if (!Array.isArray(questions)) return typeof plan === 'string' ? plan : null;
  const linesOf = ({ question, options }: JsonObject): unknown[] => [
    question,
    ...(Array.isArray(options) ? options.filter(isObject).map(({ label }) => `- ${label}`) : []),
  ];
  return questions.filter(isObject).flatMap(linesOf).join('\n');
}

function callOf(
  tool: string,
  { command, file_path, notebook_path, path: searched, glob, output_mode }: JsonObject,
): ToolCall | null {
  const path = file_path ?? notebook_path;
  switch (tool) {
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return typeof path === 'string' ? { kind: 'edit', paths: [path] } : null;
    case 'Read':
      return typeof path === 'string' ? { kind: 'read', path, globs: [] } : null;
    case 'Grep': {
      const globs = typeof glob === 'string' ? glob.split(/\s+|,(?![^{]*\})/) : [];
      return {
        kind: 'read',
        path: typeof searched === 'string' ? searched : '.',
        globs,
        showsOnlyNames: output_mode !== 'content',
      };
    }
    case 'Bash':
    case 'PowerShell':
      return typeof command === 'string' ? { kind: 'shell', command } : null;
    default:
      return null;
  }
}
